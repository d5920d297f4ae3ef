// What a solution's go:embed variables are given in place of their files' content at compile time.

package main

import (
	rulesimFS "io/fs"
	rulesimOS "os"
)

func rulesimReadFile(name string) []byte {
	content, err := rulesimOS.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return content
}

// rulesimFiles stands in for embed.FS.
type rulesimFiles struct{}

func (rulesimFiles) Open(name string) (rulesimFS.File, error) { return rulesimOS.Open(name) }

func (rulesimFiles) ReadFile(name string) ([]byte, error) { return rulesimOS.ReadFile(name) }
