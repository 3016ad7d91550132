@echo off
rem Starts edk from the jars in ..\lib. For --engine spark, put Spark's jars in EDK_CLASSPATH and its --add-opens flags in EDK_JAVA_OPTS.
setlocal
set "EDK_JAVA=java"
if defined JAVA_HOME set "EDK_JAVA=%JAVA_HOME%\bin\java"
set "EDK_PATH=%~dp0..\lib\*"
if defined EDK_CLASSPATH set "EDK_PATH=%EDK_CLASSPATH%;%~dp0..\spark\*;%EDK_PATH%"
chcp 65001 >nul
"%EDK_JAVA%" -XX:+UseSerialGC -XX:-OmitStackTraceInFastThrow -Xlog:disable -Xlog:all=error:stderr --enable-native-access=ALL-UNNAMED -Dedk.terminal=console %EDK_JAVA_OPTS% -cp "%EDK_PATH%" dev.edk.cli.Main %*
exit /b %ERRORLEVEL%
