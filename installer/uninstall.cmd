@echo off
rem The installer copies this into draftbot's folder. It leaves the player's drafts.
setlocal
if not exist "%~dp0versions" goto not_installed
set "PYTHON="
cd /d "%~dp0versions"
for /d %%V in (*) do if exist "%%V\installed.json" set "PYTHON=%~dp0versions\%%V\Scripts\python.exe"
if not defined PYTHON goto damaged
"%PYTHON%" "%~dp0installer\install.py" --uninstall
if not "%errorlevel%"=="0" goto failed
pause
cd /d "%TEMP%"
rem One line, since cmd reads this file as it goes and the file is about to vanish.
rmdir /s /q "%~dp0" & exit 0

:damaged
echo No whole version of draftbot is here. Install it again, and then uninstall.
goto failed

:not_installed
echo To remove draftbot, open Settings, Apps, Installed apps.
:failed
pause
exit /b 1
