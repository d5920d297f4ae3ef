return { cmd = { "rulesim", "lsp" }, filetypes = { "rulesim" } }
