@echo off
rem The installer copies this into draftbot's folder. It leaves the player's drafts.
setlocal
if not exist "%~dp0versions" goto not_installed
set "PYTHON="
for /d %%V in ("%~dp0versions\*") do if exist "%%V\installed.json" set "PYTHON=%%V\Scripts\python.exe"
"%PYTHON%" "%~dp0installer\install.py" --uninstall
if not "%errorlevel%"=="0" goto failed
pause
cd /d "%TEMP%"
rem One line, since cmd reads this file as it goes and the file is about to vanish.
rmdir /s /q "%~dp0" & exit 0

:not_installed
echo To remove draftbot, open Settings, Apps, Installed apps.
:failed
pause
exit /b 1
