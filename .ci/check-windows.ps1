# Installs the installer in dist/ silently in each mode, uses it, and uninstalls it.
$ErrorActionPreference = 'Stop'

function Run($program, $arguments) {
    $process = Start-Process $program $arguments -NoNewWindow -Wait -PassThru
    if ($process.ExitCode) { throw "$program $arguments ended with $($process.ExitCode)." }
}

function Check($mode, $folder, $hive) {
    $association = "${hive}:\Software\Classes\.hdsbcase"
    Run $installer "/S /$mode"
    if (-not (Test-Path $association)) { throw "${mode}: no file association." }
    Run "$folder\hdsb.exe" 'self-test --window'
    # Started through the shell, the windowed program has no standard streams.
    foreach ($arguments in 'self-test --window', 'evaluate asia --patients 32 --jobs 2') {
        $process = Start-Process "$folder\hdsb-window.exe" $arguments -Wait -PassThru
        if ($process.ExitCode) { throw "${mode}: hdsb-window $arguments failed." }
    }
    Run "$folder\uninstall.exe" '/S'
    if ((Test-Path $folder) -or (Test-Path $association)) { throw "${mode}: it is still installed." }
    if (-not (Test-Path $kept)) { throw "${mode}: the user's folder was emptied." }
}

$installer = (Get-Item "$PSScriptRoot\..\dist\hdsb-*-setup.exe").FullName
$kept = (New-Item -Force "$env:LOCALAPPDATA\hdsb\kept.txt").FullName
$env:PATH = "$env:SystemRoot\System32"
Check CurrentUser "$env:LOCALAPPDATA\Programs\HDSB" HKCU
Check AllUsers "$env:ProgramFiles\HDSB" HKLM
