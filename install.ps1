<#
.SYNOPSIS
Builds agentbridge from this checkout, installs it for this user, connects your agents and tries a hand-off.

.DESCRIPTION
It needs Node 20.19+ or 22.3+ and npm, but no administrator. Run it again to upgrade.

.PARAMETER Auto
Connect every host that is found, and ask nothing.

.PARAMETER Agent
Connect these hosts, such as claude or codex.

.PARAMETER As
That host's name on the board.

.PARAMETER Uninstall
Disconnect the hosts and remove the program. The board stays.
#>
[CmdletBinding(PositionalBinding = $false)]
param(
    [switch]$Auto,
    [ValidateNotNullOrEmpty()][string[]]$Agent,
    [ValidateNotNullOrEmpty()][string]$As,
    [switch]$Uninstall
)

# Finds Node, and hands over to the installer that install.sh uses too. Keep to the syntax of Windows PowerShell 5.1.

function Stop-Install([string]$Message) {
    [Console]::Error.WriteLine("install.ps1: $Message")
    exit 1
}

$getNode = 'Install Node 20.19 or a later 20, or 22.3 or later (https://nodejs.org), then run this again.'
if (-not (Get-Command node -ErrorAction SilentlyContinue)) { Stop-Install "Node is not on PATH. $getNode" }
$version = node --version
$number = [version]($version -replace '^v|-.*')
if ($number -lt [version]'20.19') { Stop-Install "Node $version is too old. $getNode" }
if ($number -ge [version]'21.0' -and $number -lt [version]'22.3') { Stop-Install "Node $version is not supported. $getNode" }
if (-not (Get-Command npm -ErrorAction SilentlyContinue)) {
    Stop-Install 'npm is not on PATH. Install it (some systems package it apart from Node), then run this again.'
}

$installer = [IO.Path]::Combine($PSScriptRoot, 'scripts', 'install', 'main.js')
if (-not (Test-Path -LiteralPath $installer)) {
    Stop-Install 'This script is not in a checkout of agentbridge. Clone the repository, and run it from there.'
}

$flags = @()
if ($Auto) { $flags += '--auto' }
foreach ($name in $Agent) { $flags += "--agent=$name" }
if ($As) { $flags += "--as=$As" }
if ($Uninstall) { $flags += '--uninstall' }

# A caller's "Stop" would make Windows PowerShell end the script at the first warning on a redirected stderr.
$ErrorActionPreference = 'Continue'
node $installer @flags
exit $LASTEXITCODE
