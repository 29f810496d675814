@echo off
rem Double-click this on Windows, to start slapref and open its page.
py -3 "%~dp0run" play --open %*
if errorlevel 9009 echo slapref needs Python 3.11 to 3.13. Install it from python.org.
if errorlevel 1 pause
