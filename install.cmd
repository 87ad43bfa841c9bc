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
rem Also on ARM, which runs it by emulation: not every package has an ARM build.
set "WANTED=cpython-3.12-windows-x86_64"
call :find_python
if defined PYTHON goto has_python
rem With OneDrive, uv unpacks Python and then fails to link to it, with error 448. We need no link.
"%UV%" python install --no-cache --no-bin --no-registry --install-dir "%ROOT%\python" %WANTED%
set "UV_STATUS=%errorlevel%"
call :find_python
if not defined PYTHON goto failed
if not "%UV_STATUS%"=="0" echo Python itself has arrived, so that error does no harm. Going on.

:has_python
rem If uv took this Python for one of its own, it would go through that link.
set "UV_PYTHON_INSTALL_DIR="
set "UV_PYTHON_PREFERENCE="
"%PYTHON%" -E "%~dp0installer\install.py" --python "%PYTHON%" %*
if not "%errorlevel%"=="0" goto failed
pause
exit /b 0

:find_python
set "PYTHON="
if not exist "%ROOT%\python" exit /b 0
pushd "%ROOT%\python"
for /d %%P in (cpython-3.12.*) do if exist "%%P\python.exe" set "PYTHON=%ROOT%\python\%%P\python.exe"
popd
exit /b 0

:unpacked_alone
echo First unpack the whole zip file: right-click it and choose Extract All.
echo Then double-click install.cmd in the new folder.
pause
exit /b 1

:failed
echo.
echo The install did not finish. Any earlier draftbot, and your drafts, are as they were.
echo The cause is above. If the connection broke, double-click install.cmd again.
set "POLICY=HKLM\SYSTEM\CurrentControlSet\Control\CI\Policy"
set "STATE="
for /f "tokens=3" %%S in ('reg query %POLICY% /v VerifiedAndReputablePolicyState 2^> nul') do set "STATE=%%S"
if not "%STATE%"=="0x1" goto told
echo.
echo Smart App Control is on. If the cause is error 4551 or an Application Control policy, it has
echo blocked Python or one of its libraries, and it allows no exceptions. Its setting is in
echo Windows Security, under App and browser control. Read what Windows says there before you
echo change it: on some versions it cannot be turned on again.
:told
pause
exit /b 1
