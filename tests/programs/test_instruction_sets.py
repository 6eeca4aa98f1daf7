"""Kernels are the instructions they are named for, here and on emulated CPUs."""
import platform
import re
import subprocess

import pytest

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 host")

MEMORY = r"(?:-?0x[0-9a-f]+)?\([^)]*\)"
REGISTERS = {"scalar": r"%r\w+", "mmx": r"%mm\d", "sse": r"%xmm\d+", "avx": r"%ymm\d+",
             "avx512": r"%zmm\d+"}
VECTORS = ["sse", "avx", "avx512"]
SETS = {"read": REGISTERS, "write": REGISTERS, "copy": ["scalar", *VECTORS],
        "add": VECTORS, "flip": ["scalar", *VECTORS], "nt_write": ["mmx", *VECTORS],
        "nt_read": VECTORS, "nt_copy": VECTORS, "triad": VECTORS, "nt_triad": VECTORS}


def disassemble(program, symbol, objdump="objdump"):
    listing = subprocess.check_output(
        [objdump, f"--disassemble={symbol}", "--no-show-raw-insn", program], text=True)
    return [" ".join(line.split()[1:]) for line in listing.splitlines()
            if re.match(r"\s+[0-9a-f]+:\t", line)]


def data_accesses(instructions):
    return [line for line in instructions if re.search(MEMORY, line) and "%rsp" not in line
            and "%rip" not in line and not re.search("lea|nop|prefetch", line)]


@pytest.mark.parametrize("op,isa", [(op, isa) for op in SETS for isa in SETS[op]])
def test_x86_kernel_uses_its_registers(cli, op, isa):
    accesses = data_accesses(disassemble(cli.program, f"ms_{op}_{isa}"))
    stores = [line for line in accesses if line.endswith(")")]
    loads = [line for line in accesses if line not in stores]
    assert len(accesses) >= 4
    for line in accesses:
        assert re.search(REGISTERS[isa], re.sub(MEMORY, "", line)), line
        assert line.startswith("v") == isa.startswith("avx"), line
    assert bool(stores) != op.endswith("read")
    assert all(("movnt" in line) == op.startswith("nt_") for line in stores)
    assert all(("movntdqa" in line) == (op == "nt_read") for line in loads)


@pytest.mark.parametrize("kernel", [f"{op}_{isa}" for op in SETS for isa in SETS[op] if "nt" in op])
def test_no_prefetch_undoes_a_non_temporal_access(cli, kernel):
    prefetched = {re.search(r"%\w+", line)[0] for line in disassemble(cli.program, f"ms_{kernel}")
                  if line.startswith("prefetch")}
    sources = {"copy": {"%r9"}, "triad": {"%r9", "%rbx"}}
    assert prefetched == sources.get(kernel.split("_")[1], set())


@pytest.mark.parametrize("kernel,instruction", [
    ("add_scalar", "addsd"), ("add_sse", "addpd"), ("add_avx", "vaddpd"), ("add_avx512", "vaddpd"),
    ("write_rep_byte", "rep stos %al"), ("write_rep_dword", "rep stos %eax"),
    ("copy_rep_byte", "rep movsb"), ("copy_rep_dword", "rep movsl")])
def test_x86_kernel_has_its_instruction(cli, kernel, instruction):
    assert any(line.startswith(instruction) for line in disassemble(cli.program, f"ms_{kernel}"))


def build_for_arm(root, folder, name):
    kernels, program = root / "src/kernels", folder / name
    subprocess.run(
        ["aarch64-linux-gnu-gcc", "-O2", "-fno-tree-vectorize", "-static", "-Wall", "-Wextra",
         "-Werror", "-I", root / "src", "-o", program, root / f"tests/kernels/{name}.c",
         *(kernels / file for file in ("chase.c", "flush.c", "forwarding.c", "kernels.c",
                                       "scalar.c", "timed-loads.c")),
         *kernels.glob("verify/*.c"),
         *(kernels / "aarch64").iterdir()], check=True)
    return program


@pytest.fixture(scope="module")
def arm_checker(root, tmp_path_factory):
    return build_for_arm(root, tmp_path_factory.mktemp("aarch64"), "check-kernels")


@pytest.mark.slow
def test_neon_verifies_as_the_reference_does(root, tmp_path):
    checker = build_for_arm(root, tmp_path, "check-verifiers")
    report = subprocess.check_output(["qemu-aarch64", checker], text=True)
    assert re.findall(r"^ok \d+ - (\S+) neon$", report, re.M) == [
        "rewrite", "invert", "stream", "invert_lines", "exchange"]


@pytest.mark.slow
@pytest.mark.xdist_group("aarch64")
def test_neon_matches_the_reference(arm_checker):
    report = subprocess.check_output(["qemu-aarch64", arm_checker], text=True)
    assert len(re.findall(r"^ok \d+ - \S+ neon$", report, re.M)) == 7
    assert "forwarding widths" in report and "timed loads" in report
    assert "code nop4" in report and "code branch16" in report


@pytest.mark.slow
@pytest.mark.xdist_group("aarch64")
@pytest.mark.parametrize("op,instruction", [
    ("read", "ldp q"), ("write", "stp q"), ("copy", "stp q"), ("add", "fadd v"), ("flip", "stp q"),
    ("nt_write", "stnp q"), ("triad", "fmla v")])
def test_neon_kernel_has_its_instruction(arm_checker, op, instruction):
    listing = disassemble(arm_checker, f"ms_{op}_neon", "aarch64-linux-gnu-objdump")
    assert sum(line.startswith(instruction) for line in listing) >= 8


@pytest.mark.slow
@pytest.mark.parametrize("cpu,op,isa", [
    ("Opteron_G1", "read", "sse"), ("Nehalem", "nt-read", "sse"), ("SandyBridge", "copy", "avx"),
    ("SandyBridge", "nt-read", "sse"), ("Haswell", "nt-read", "avx"),
    ("Haswell,-xsave", "read", "sse")])
def test_an_old_cpu_gets_its_widest_kernel(cli, cpu, op, isa):
    run = cli.measure(f"cpu-bandwidth --op {op} --sizes 16K --repeats 1",
                      prefix=["qemu-x86_64", "-cpu", cpu])
    assert run["resolved"]["isa"] == isa
    assert run["series"][0]["points"][0]["value"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("cpu,flags,message", [
    ("Nehalem", "--isa avx", "lacks AVX; use auto, scalar, mmx, sse"),
    ("SandyBridge", "--op nt-read --isa avx", "lacks AVX2"),
    ("Opteron_G1", "--op nt-read", "no instructions for nt-read")])
def test_an_old_cpu_refuses_what_it_lacks(cli, cpu, flags, message):
    result = cli(f"run cpu-bandwidth {flags}", code=3, prefix=["qemu-x86_64", "-cpu", cpu])
    assert message in result.stderr
