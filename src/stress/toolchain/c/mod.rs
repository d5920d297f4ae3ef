//! C and C++, with GCC, Clang or Visual Studio's compiler.

mod habits;

use std::ffi::OsString;
use std::path::PathBuf;

use super::tool::{Installed, Tool};
use super::workspace::{Built, Source, Workspace};
use super::{LINKED_STACK, lexer, stack_flag};
use crate::diagnostic::Diagnostic;
use crate::system::native::path_for_tools;

// On macOS `gcc` and `g++` are Clang, and Homebrew's GCC has its version in its name.
const C: Tool = Tool {
    what: "C compiler",
    variable: "CC",
    names: if cfg!(target_os = "macos") {
        &["gcc-N", "gcc", "clang", "cc"]
    } else {
        &["gcc", "gcc-N", "clang", "cc", "cl"]
    },
};
const CPP: Tool = Tool {
    what: "C++ compiler",
    variable: "CXX",
    names: if cfg!(target_os = "macos") {
        &["g++-N", "g++", "clang++", "c++"]
    } else {
        &["g++", "g++-N", "clang++", "c++", "cl"]
    },
};

/// Visual Studio's projects include these, and a solution needs nothing from them.
const EMPTY_HEADERS: [&str; 6] =
    ["stdafx.h", "pch.h", "targetver.h", "SDKDDKVer.h", "tchar.h", "conio.h"];

pub(super) fn build_c(workspace: &mut Workspace, source: &Source) -> Built {
    // GCC takes `void main` in C, and the program then exits with any code.
    let text = habits::with_int_main(&source.text);
    Compiler::find(&C, workspace, source, "solution.c")?.build(workspace, &text, &["11"])
}

pub(super) fn build_cpp(workspace: &mut Workspace, source: &Source) -> Built {
    // Each standard refuses some code that the other takes.
    let standards = ["++17", "++20"];
    Compiler::find(&CPP, workspace, source, "solution.cpp")?.build(
        workspace,
        &source.text,
        &standards,
    )
}

struct Compiler<'a> {
    tool: Installed,
    /// The triple of the system that it compiles for, unless it is Visual Studio's.
    target: Option<String>,
    source: &'a Source,
    /// The name of the copy that it compiles.
    file: &'static str,
}

impl<'a> Compiler<'a> {
    fn find(
        tool: &'static Tool,
        workspace: &Workspace,
        source: &'a Source,
        file: &'static str,
    ) -> Result<Self, Diagnostic> {
        let mut tool = tool.find(&source.path)?;
        // On Windows its own temporary files go here, since it may be unable to name the usual place.
        tool.env.push(("TMP".into(), workspace.path("").into()));
        let is_gnu = !tool.is("cl") && !tool.is("clang-cl");
        let target =
            is_gnu.then(|| workspace.run(&tool, &["-dumpmachine".into()]).unwrap_or_default());
        Ok(Self { tool, target, source, file })
    }

    /// Tries each standard, and then the first with allowances. If all fail, the first says why.
    fn build(&self, workspace: &mut Workspace, text: &str, standards: &[&str]) -> Built {
        let text = habits::with_relative_file_macro(&workspace.serve_paths(text));
        workspace.write("include/bits/stdc++.h", include_str!("../support/stdc++.h"))?;
        workspace.stand_in(self.source, self.file, &text)?;
        let compile = |standard| workspace.run(&self.tool, &self.args(workspace, standard));
        if let Err(error) = compile(standards[0])
            && !standards[1..].iter().any(|standard| compile(standard).is_ok())
        {
            self.build_with_allowances(workspace, &text, standards[0]).map_err(|_| error)?;
        }
        Ok(words![workspace.executable()])
    }

    fn build_with_allowances(
        &self,
        workspace: &mut Workspace,
        text: &str,
        standard: &str,
    ) -> Result<(), Diagnostic> {
        for header in EMPTY_HEADERS {
            workspace.write(&format!("include/{header}"), "")?;
        }
        workspace.write(self.file, &habits::without_clashes(&habits::with_int_main(text)))?;
        let mut args = self.args(workspace, standard);
        if self.target.is_some() {
            let header =
                workspace.write("visual_studio.h", include_str!("../support/visual_studio.h"))?;
            args.extend(words!["-fpermissive", "-include", header]);
        }
        workspace.run(&self.tool, &args)?;
        let note = "the solution builds only with allowances for Visual Studio or an older \
                    compiler, so a judge may refuse it.";
        workspace.launch.notes.push(note.into());
        Ok(())
    }

    /// The folder of the headers that the source names in quotes. GCC on Windows fails on a folder
    /// whose name it cannot read, so the source's own is given only if it may be needed.
    fn own_headers(&self, workspace: &Workspace) -> PathBuf {
        let tokens = lexer::tokens(&self.source.text);
        if tokens.windows(2).any(|pair| pair[0] == "include" && pair[1] != "<") {
            path_for_tools(&self.source.folder())
        } else {
            workspace.path("include")
        }
    }

    fn args(&self, workspace: &Workspace, standard: &str) -> Vec<OsString> {
        let (beside, fallback) = (self.source.folder(), workspace.path("include"));
        let mut args = words!["-O2", "-w", "-DONLINE_JUDGE", "-DBOJ", workspace.path(self.file)];
        let Some(target) = &self.target else {
            args.extend(words!["-nologo", "-utf-8", "-EHsc", format!("-std:c{standard}")]);
            args.extend(words!["-D_CRT_SECURE_NO_WARNINGS", "-I", beside, "-I", fallback]);
            args.extend(words![
                "-Fo:",
                workspace.path("solution.obj"),
                "-Fe:",
                workspace.executable()
            ]);
            args.push(format!("-F{LINKED_STACK}").into());
            return args;
        };
        args.extend(words![
            format!("-std=gnu{standard}"),
            "-iquote",
            self.own_headers(workspace),
            "-idirafter",
            fallback
        ]);
        args.extend(words!["-o", workspace.executable()]);
        args.extend(stack_flag(target).map(OsString::from));
        // Otherwise it loads whichever of MinGW's DLLs come first on the PATH, such as Git's.
        if target.contains("mingw") || target.contains("windows-gnu") {
            args.push("-static".into());
        }
        if !target.contains("msvc") {
            args.push("-lm".into());
        }
        args
    }
}
