@echo off
rem What npm's shims reach from cmd and PowerShell. The script `devdocs` beside this one says how.
setlocal
set "program=%~dp0..\node_modules\devdocs-md-win32-x64\devdocs.exe"
if not exist "%program%" set "program=%~dp0..\..\devdocs-md-win32-x64\devdocs.exe"
if not exist "%program%" goto missing

rem Puts the program in the launchers' place. PowerShell opens a new window while a file has the bare name.
mklink /h "%~dp0devdocs.exe" "%program%" >nul 2>nul
if exist "%~dp0devdocs.exe" del "%~dp0devdocs" >nul 2>nul

"%program%" %*
exit /b %errorlevel%

:missing
>&2 echo error: the package devdocs-md-win32-x64, which holds the devdocs program, is not installed
>&2 echo   help: install devdocs-md again with `--include=optional`. On Windows it needs Node for x64
exit /b 2
