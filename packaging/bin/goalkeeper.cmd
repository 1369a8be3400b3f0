@echo off
rem The command line of a packaged app, run by the app's own Electron.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Goalkeeper.exe" "%~dp0..\app.asar\out\main\cli.cjs" %*
exit /b %errorlevel%
