import re

from tests.support.server import ROOT


def test_each_excerpt_in_the_guide_to_adding_a_system_is_freeforms_real_code():
    files = [file for kind in ("py", "toml") for file in ROOT.glob(f"[lp]*/systems/freeform/**/*.{kind}")]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    guide = (ROOT / "docs/adding-a-system.md").read_text(encoding="utf-8")
    excerpts = re.findall(r"^```(?:python|toml)\n(.*?)^```", guide, re.DOTALL | re.MULTILINE)
    assert excerpts
    assert [excerpt for excerpt in excerpts if excerpt not in source] == []
