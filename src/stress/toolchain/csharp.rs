//! C#, with the .NET SDK or with Mono.

use std::path::Path;

use super::tool::Tool;
use super::workspace::{Built, Source, Workspace};

const CSHARP: Tool = Tool { what: "C# compiler", variable: "CSC", names: &["dotnet", "mcs"] };

/// Without a source of packages, the build never waits for a network.
const NUGET_CONFIG: &str =
    "<configuration><packageSources><clear/></packageSources></configuration>";

pub(super) fn build(workspace: &mut Workspace, source: &Source) -> Built {
    let mut compiler = CSHARP.find(&source.path)?;
    let copy = workspace.copy(source, "Solution.cs", &source.text)?;
    if !compiler.is("dotnet") {
        let program = workspace.path("solution.exe");
        let output = format!("-out:{}", program.display());
        let mut args = words!["-optimize+", "-debug", "-unsafe", "-warn:0", "-codepage:utf8"];
        args.extend(words!["-define:ONLINE_JUDGE;BOJ", "-r:System.Numerics.dll", output, copy]);
        workspace.run(&compiler, &args)?;
        let mono = Path::new(&compiler.words[0]).with_file_name("mono");
        return Ok(if cfg!(windows) { words![program] } else { words![mono, "--debug", program] });
    }

    let project = workspace.write("solution.csproj", include_str!("support/solution.csproj"))?;
    workspace.write("nuget.config", NUGET_CONFIG)?;
    workspace.launch.aliases.push((format!(" [{}]", project.display()), String::new()));
    for variable in
        ["DOTNET_CLI_TELEMETRY_OPTOUT", "DOTNET_NOLOGO", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"]
    {
        compiler.env.push((variable.into(), "1".into()));
    }
    let mut args = words!["build", project, "-c", "Release", "-o", workspace.path("out")];
    // No server is left running, and no settings are taken from the folders above.
    args.extend(words!["-nodeReuse:false", "-p:UseSharedCompilation=false", "-clp:ErrorsOnly"]);
    args.extend(words![
        "-p:ImportDirectoryBuildProps=false",
        "-p:ImportDirectoryBuildTargets=false"
    ]);
    workspace.run(&compiler, &args)?;
    // A run that is killed would leave the debugger's pipes in the temporary folder.
    workspace.launch.env.push(("DOTNET_EnableDiagnostics".into(), "0".into()));
    Ok(words![&compiler.words[0], workspace.path("out").join("solution.dll")])
}
