; The Windows installer. windows.py gives the names in capitals that are not defined here.
; Cases live in %LOCALAPPDATA%\hdsb, which nothing here reads, writes or removes.

Unicode true
ManifestDPIAware true
SetCompressor /SOLID lzma
Name "HDSB"
OutFile "${INSTALLER}"
BrandingText "HDSB ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "HDSB"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "${SUMMARY}"
VIAddVersionKey LegalCopyright "${PUBLISHER}"

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\HDSB"
!define COMMAND_KEY "Software\Microsoft\Windows\CurrentVersion\App Paths\hdsb.exe"
!define WINDOW "$INSTDIR\hdsb-window.exe"
; Windows' own codes, which deployment tools know.
!define ERROR_SHARING_VIOLATION 32
!define ERROR_ELEVATION_REQUIRED 740
!define ERROR_INSTALL_FAILURE 1603
!define ERROR_INSTALL_PLATFORM_UNSUPPORTED 1633

!define MULTIUSER_EXECUTIONLEVEL Highest
!define MULTIUSER_MUI
!define MULTIUSER_USE_PROGRAMFILES64
!define MULTIUSER_INSTALLMODE_COMMANDLINE
!define MULTIUSER_INSTALLMODE_INSTDIR "HDSB"
!define MULTIUSER_INSTALLMODE_INSTDIR_REGISTRY_KEY "${KEY}"
!define MULTIUSER_INSTALLMODE_INSTDIR_REGISTRY_VALUENAME InstallLocation
!define MULTIUSER_INSTALLMODE_DEFAULT_REGISTRY_KEY "${KEY}"
!define MULTIUSER_INSTALLMODE_DEFAULT_REGISTRY_VALUENAME InstallLocation
!define MUI_ICON "${WORK}\hdsb.ico"
!define MUI_UNICON "${WORK}\hdsb.ico"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "HDSB will be removed. Every user's cases and settings stay."

!include MultiUser.nsh
!include MUI2.nsh
!include x64.nsh
!include "${WORK}\file_types.nsh"

!insertmacro MULTIUSER_PAGE_INSTALLMODE
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Fail CODE MESSAGE
  MessageBox MB_OK|MB_ICONSTOP "${MESSAGE}" /SD IDOK
  SetErrorLevel ${CODE}
  Quit
!macroend

!macro RequireAdministrator
  UserInfo::GetAccountType
  Pop $0
  ${If} $0 != "Admin"
    !insertmacro Fail ${ERROR_ELEVATION_REQUIRED} "Only an administrator can do this for all users."
  ${EndIf}
!macroend

; Windows lets no one write to a program that is running.
!macro RequireClosed PROGRAM
  ${If} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${If} ${Errors}
      !insertmacro Fail ${ERROR_SHARING_VIOLATION} "Close HDSB, for every user, and try again."
    ${EndIf}
    FileClose $0
  ${EndIf}
!macroend

; By name, since the folder that was chosen may hold other things.
!macro RemoveProgram
  !insertmacro RequireClosed "${WINDOW}"
  !insertmacro RequireClosed "$INSTDIR\hdsb.exe"
  ${If} ${FileExists} "$INSTDIR\hdsb.exe"
    RMDir /r "$INSTDIR\_internal"
    Delete "$INSTDIR\LICENSE.txt"
    Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
    Delete "${WINDOW}"
    Delete "$INSTDIR\hdsb.exe"
  ${EndIf}
!macroend

!macro Associate ENDING NAME
  WriteRegStr SHCTX "Software\Classes\.${ENDING}" "" "HDSB.${ENDING}"
  WriteRegStr SHCTX "Software\Classes\HDSB.${ENDING}" "" "${NAME}"
  WriteRegStr SHCTX "Software\Classes\HDSB.${ENDING}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr SHCTX "Software\Classes\HDSB.${ENDING}\shell\open\command" "" '"${WINDOW}" open "%1"'
!macroend

!macro Dissociate ENDING NAME
  DeleteRegKey SHCTX "Software\Classes\HDSB.${ENDING}"
  ReadRegStr $0 SHCTX "Software\Classes\.${ENDING}" ""
  ${If} $0 == "HDSB.${ENDING}"
    DeleteRegKey SHCTX "Software\Classes\.${ENDING}"
  ${EndIf}
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
    !insertmacro Fail ${ERROR_INSTALL_PLATFORM_UNSUPPORTED} "HDSB needs 64-bit Windows."
  ${EndIf}
  SetRegView 64
  ; MultiUser's own refusal would wait for a click, even in a silent installation.
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/AllUsers" $1
  ${IfNot} ${Errors}
    !insertmacro RequireAdministrator
  ${EndIf}
  ; MultiUser overwrites the folder that /D gave.
  StrCpy $R9 $INSTDIR
  !insertmacro MULTIUSER_INIT
  ${If} $R9 != ""
    StrCpy $INSTDIR $R9
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveProgram
  ClearErrors
  SetOutPath $INSTDIR
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  ${If} ${Errors}
    !insertmacro Fail ${ERROR_INSTALL_FAILURE} "HDSB could not be written to $INSTDIR."
  ${EndIf}
  CreateShortcut "$SMPROGRAMS\HDSB.lnk" "${WINDOW}"
  WriteRegStr SHCTX "${COMMAND_KEY}" "" "$INSTDIR\hdsb.exe"
  WriteRegStr SHCTX "${KEY}" DisplayName "HDSB"
  WriteRegStr SHCTX "${KEY}" DisplayVersion "${VERSION}"
  WriteRegStr SHCTX "${KEY}" DisplayIcon "${WINDOW}"
  WriteRegStr SHCTX "${KEY}" Publisher "${PUBLISHER}"
  WriteRegStr SHCTX "${KEY}" InstallLocation $INSTDIR
  WriteRegStr SHCTX "${KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr SHCTX "${KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD SHCTX "${KEY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD SHCTX "${KEY}" NoModify 1
  WriteRegDWORD SHCTX "${KEY}" NoRepair 1
  !insertmacro EachFileType Associate
  !insertmacro TellExplorer
SectionEnd

; With a copy installed each way, an uninstaller removes the one that it lies in.
Function un.onInit
  SetRegView 64
  StrCpy $R9 $INSTDIR
  !insertmacro MULTIUSER_UNINIT
  ReadRegStr $0 HKLM "${KEY}" InstallLocation
  ${If} $0 == $R9
    !insertmacro RequireAdministrator
    Call un.MultiUser.InstallMode.AllUsers
  ${Else}
    Call un.MultiUser.InstallMode.CurrentUser
  ${EndIf}
  StrCpy $INSTDIR $R9
FunctionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\HDSB.lnk"
  DeleteRegKey SHCTX "${COMMAND_KEY}"
  DeleteRegKey SHCTX "${KEY}"
  !insertmacro EachFileType Dissociate
  !insertmacro TellExplorer
SectionEnd
