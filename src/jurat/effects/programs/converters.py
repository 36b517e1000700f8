"""Tools that convert, shrink, rename or weed out documents and media, and so can cost the originals."""

import posixpath
from typing import NamedTuple

from jurat.effects.call import Call, Handler
from jurat.effects.model import How
from jurat.effects.options import Options
from jurat.effects.programs.changers import Changer, rewrites
from jurat.effects.programs.spec import asks_for_help, each, matches, table
from jurat.shell.values import is_known


class Converter(NamedTuple):
    """`talk.md` makes `talk.pdf` time and again, so an output named after an input only gets a checkpoint."""

    names: str
    output: str = ""  # the options that name it. With none, it is the last operand
    when: str = "..."
    unless: str = ""
    single_dash: bool = False
    in_place: How = "replace"  # what it does to a file that is both input and output

    def __call__(self, call: Call) -> bool:
        options = Options(call.args, self.output, single_dash=self.single_dash)
        if not matches(self.when, options) or matches(self.unless, options) or asks_for_help(call.args):
            return False
        words = list(options.operands)
        has_input = any("." in word or ":" in word or not is_known(word) for word in words[:-1])
        outputs = options.values(self.output) if self.output else [words.pop()] if has_input else []
        for word in outputs:
            if word != "-" and any(map(call.files.exists, call.site.paths(word, call.cwd))):
                is_derived = any(_stem(word).startswith(_stem(each)) for each in words)
                call.write(word, self.in_place if word in words else "edit" if is_derived else "replace")
        return False


def _stem(word: str) -> str:
    stem, dot, ending = posixpath.basename(word).rpartition(".")
    return stem if stem and dot and ending[:1].isalpha() else "/"


def _edits(call: Call, word: str) -> None:
    call.write(word, "edit")


def _office(call: Call) -> bool:
    options = Options(call.args, "--convert-to --outdir")
    ending = (options.value("--convert-to") or "").partition(":")[0]
    for word in options.operands if ending else ():
        output = posixpath.join(options.value("--outdir") or ".", f"{_stem(word)}.{ending}")
        if call.files.exists(call.path(output)):
            call.write(output, "edit")
    return False


def _weeds(call: Call, word: str) -> None:
    call.hazard("unknown-target", f"delete whichever files in {word} `{call.name}` picks")


PROGRAMS: dict[str, Handler] = each("soffice libreoffice", _office) | table(
    Converter("ffmpeg avconv", when="-y", single_dash=True),
    Converter("convert magick gm montage", unless="identify|compare|mogrify|display", single_dash=True),
    Converter("sox qpdf pdftk pdfunite pdftotext weasyprint wkhtmltopdf ebook-convert ps2pdf"),
    Converter("jupytext cwebp rsvg-convert mmdc dot HandBrakeCLI", "-o --output"),
    Converter("gs", "-o -sOutputFile", single_dash=True),
    Converter("pandoc jupyter jupyter-nbconvert", "-o --output", in_place="edit"),
    Changer(rewrites, "mogrify", "!-path|-format", from_operand=0, single_dash=True),
    Changer(rewrites, "magick gm", "mogrify !-path|-format", from_operand=1, single_dash=True),
    Changer(rewrites, "exiftool", "-overwrite_original|-overwrite_original_in_place|-delete_original!",
            valued="-tagsFromFile -TagsFromFile", from_operand=0, single_dash=True),
    Changer(rewrites, "sips", "-z|-Z|-c|-s|--resampleWidth|--resampleHeight !-o|--out", from_operand=0),
    Changer(rewrites, "jpegoptim", "-m|--max|-S|--size|-s|--strip-all !-d|--dest|-n|--noaction", valued="-m -S -d",
            from_operand=0),
    Changer(rewrites, "pngquant", "-f|--force --ext=.png", valued="--ext", from_operand=0),
    Changer(_edits, "nbstripout", "!--install|--dry-run|--verify|-t", from_operand=0),
    Changer(_edits, "jupyter", "nbconvert --inplace|--clear-output", from_operand=1),
    Changer(rewrites, "rename prename file-rename perl-rename", "-f|--force !-n|--nono|--dry-run", from_operand=1),
    Changer(_weeds, "fdupes jdupes", "-d|--delete -N|--noprompt|--no-prompt; -I|--immediate", from_operand=0),
    Changer(_weeds, "rdfind", "-deleteduplicates !-n|-dryrun", valued="-deleteduplicates -n -dryrun", from_operand=0,
            single_dash=True),
    Changer(_weeds, "czkawka czkawka_cli", "-D|--delete-method|--delete-files !--dry-run", "-d --directories"),
    Changer(_weeds, "tmpwatch tmpreaper", "!-t|--test", from_operand=1),
    Changer(_weeds, "npkill", "-D|--delete-all !--dry-run", "-d --directory", default="."),
    Changer(rewrites, "fallocate", "-p|-z|-c|--punch-hole|--zero-range|--collapse-range", valued="-l -o",
            from_operand=0),
    Changer(_weeds, "knip", "--allow-remove-files", default="."),
)  # fmt: skip
