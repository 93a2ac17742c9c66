"""Old Word files (.doc, .wps), RTF and OpenDocument, by way of LibreOffice."""

import os
import shutil
import subprocess
from pathlib import Path

from headworks.documents.outline import Outline
from headworks.documents.word.reading import read_word
from headworks.files.scratch import scratch_folder
from headworks.messages import HeadworksError

SETTING, MAX_SECONDS = "HEADWORKS_SOFFICE", 300
_USUAL_PLACES = (r"C:\Program Files\LibreOffice\program", "/Applications/LibreOffice.app/Contents/MacOS")
# It is told the type, or it would read any that it knows, under other rules.
_FILTERS = {"doc": "MS Word 97", "rtf": "Rich Text Format", "odt": "writer8"}
# No macro runs, and no link is followed.
_SETTINGS = {
    "Common/Security/Scripting": {
        "DisableMacrosExecution": "true",
        "DisableActiveContent": "true",
        "BlockUntrustedRefererLinks": "true",
    },
    "Writer/Content/Update": {"Link": "2", "Field": "false"},
}


def _program() -> str:
    places = os.pathsep.join((os.environ.get("PATH", ""), *_USUAL_PLACES))
    if found := shutil.which(os.environ.get(SETTING) or "soffice", path=places):
        return found
    raise HeadworksError("error.needs_libreoffice")


def _write_settings(profile: Path) -> None:
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, settings in _SETTINGS.items()
        for name, value in settings.items()
    )
    (profile / "user").mkdir(parents=True)
    text = f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    (profile / "user/registrymodifications.xcu").write_text(text, encoding="utf-8")


def read_converted(kind: str, content: bytes, outline: Outline) -> None:
    program = _program()
    with scratch_folder() as folder:
        # A profile of its own lets it run beside the user's LibreOffice, and beside itself.
        _write_settings(folder / "profile")
        (given := folder / f"document.{kind}").write_bytes(content)
        command = [program, f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless", "--norestore"]
        command += [f"--infilter={_FILTERS[kind]}", "--convert-to", "docx", "--outdir", str(folder), str(given)]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True) as process:
            try:
                process.wait(MAX_SECONDS)
            except subprocess.TimeoutExpired as error:
                raise HeadworksError("error.conversion_too_long", limit=MAX_SECONDS) from error
            finally:
                # The program that is started is only a launcher.
                if process.poll() is None:
                    os.killpg(process.pid, 9) if hasattr(os, "killpg") else process.kill()
        if not given.with_suffix(".docx").exists():
            raise HeadworksError("error.corrupt", format=f".{kind}", cause="LibreOffice")
        read_word(given.with_suffix(".docx").read_bytes(), outline)
