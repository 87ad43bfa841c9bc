@echo off
rem Installs or updates draftbot for this user. Double-click it.
rem It only gets uv and a Python; installer\install.py does the rest.
setlocal
set "UV_VERSION=0.12.21"
set "ROOT=%LOCALAPPDATA%\Programs\draftbot"
if not exist "%~dp0installer\install.py" goto unpacked_alone

set "UV=%ROOT%\uv\uv.exe"
if exist "%UV%" goto has_uv
echo Getting uv, which installs Python and packages.
rem Into another folder first, so that a broken download is never taken for uv.
set "UV_UNMANAGED_INSTALL=%ROOT%\uv-download"
set "PSModulePath="
powershell -NoProfile -ExecutionPolicy Bypass -Command "Invoke-RestMethod https://astral.sh/uv/%UV_VERSION%/install.ps1 | Invoke-Expression"
"%UV_UNMANAGED_INSTALL%\uv.exe" --version > nul || goto failed
move "%UV_UNMANAGED_INSTALL%" "%ROOT%\uv" > nul || goto failed

:has_uv
set "UV_PYTHON_INSTALL_DIR=%ROOT%\python"
set "UV_PYTHON_PREFERENCE=only-managed"
rem Also on ARM, which runs it by emulation: not every package has an ARM build.
set "WANTED=cpython-3.12-windows-x86_64"
"%UV%" run --no-cache --no-project --python %WANTED% python "%~dp0installer\install.py" --python %WANTED% %*
if not "%errorlevel%"=="0" goto failed
pause
exit /b 0

:unpacked_alone
echo First unpack the whole zip file: right-click it and choose Extract All.
echo Then double-click install.cmd in the new folder.
pause
exit /b 1

:failed
echo.
echo The install did not finish. Any earlier draftbot, and your drafts, are as they were.
echo If the connection broke, double-click install.cmd again.
pause
exit /b 1
