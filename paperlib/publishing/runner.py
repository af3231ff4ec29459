"""Execute one notebook with papermill, in this environment and apart from the user's settings."""

import os
import sysconfig
import time
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import jupytext
import nbformat
import papermill
from click import unstyle
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from paperlib._files.writing import atomic
from paperlib._jobs.fingerprint import file_fingerprint
from paperlib.publishing.cache import entry
from paperlib.publishing.inputs import as_list, read_index

KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
START_TIMEOUT = 300  # seconds, for a busy machine
LONGEST_TMPDIR = 70  # bytes: a socket's whole path may have 103 on macOS, and 107 on Linux


class BuildError(RuntimeError):
    """A notebook, the rendering or the reproduction check failed."""


class _PrivateKernel(AsyncKernelManager):
    """This interpreter, whatever kernels and IPython profile the user has set up."""

    def start_kernel(self, *args: Any, **options: Any) -> Any:
        sockets = os.name == "posix"  # TCP ports can collide
        too_long = sockets and len(os.fsencode(gettempdir())) > LONGEST_TMPDIR
        self.scratch = TemporaryDirectory(dir="/tmp" if too_long else None)
        self.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
        self.connection_file = str(Path(self.scratch.name, "kernel.json"))
        if sockets:
            self.transport, self.ip = "ipc", str(Path(self.scratch.name, "socket"))
        environment = os.environ | {
            "IPYTHONDIR": self.scratch.name,
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]),
            "TQDM_DISABLE": "1",  # every refresh of a bar would be an output
        }
        return super().start_kernel(*args, env=environment, **options)

    async def cleanup_resources(self, restart: bool = False) -> None:  # type: ignore[override]
        await super().cleanup_resources(restart)
        self.scratch.cleanup()


def run_notebook(path: Path, parameters: Mapping[str, Any]) -> NotebookNode:
    """Execute a jupytext notebook in the current folder, and return it with its outputs.

    Parameters
    ----------
    path : Path
        A notebook in the percent format. It can import a package that lies beside it.
    parameters : mapping
        JSON values that replace those of its ``parameters`` cell.
    """
    notebook = jupytext.read(path)
    notebook.metadata = {"kernelspec": dict(KERNELSPEC)}
    beside = str(path.absolute().parent)
    try:
        executed: NotebookNode = papermill.execute_notebook(
            notebook,
            None,
            dict(parameters),
            progress_bar=False,
            kernel_manager_class=_PrivateKernel,
            extra_arguments=[
                "--InteractiveShellApp.ignore_cwd=True",
                # Last on the path, so that a page named statistics.py hides no module.
                f"--InteractiveShellApp.exec_lines=import sys; sys.path.append({beside!r})",
                "--log-level=CRITICAL",  # Jupyter interrupts a kernel to stop it, which is no error
            ],
            start_timeout=START_TIMEOUT,
        )
    except papermill.PapermillExecutionError as error:
        failure = BuildError(f"{path.name} failed: {error.ename}: {error.evalue}")
        failure.add_note(unstyle("\n".join(error.traceback)))
        raise failure from None
    except DeadKernelError:
        raise BuildError(f"{path.name} failed: its kernel died, perhaps out of memory") from None
    for part in [executed, *executed.cells]:
        del part.metadata["papermill"]  # paths and clock times are not for publishing
        part.metadata.pop("execution", None)
    return executed


def run_or_reuse(path: Path, parameters: dict[str, Any]) -> NotebookNode:
    """Execute a notebook unless only its prose has changed since the last time."""
    cells = jupytext.read(path).cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    packages = {
        file.parent.name: file_fingerprint(file.parent)
        for file in path.parent.glob("*/__init__.py")
    }
    indices = list(map(read_index, as_list(parameters.get("indices"))))  # the user may edit them
    with entry(f"{path.parent.name}/{path.stem}", parameters, [code, packages, indices]) as file:
        reused = file.exists()
        if not reused:
            start = time.perf_counter()
            notebook = run_notebook(path, parameters)
            notebook.metadata.update(seconds=time.perf_counter() - start, parameters=parameters)
            with atomic(file) as draft:
                nbformat.write(notebook, draft)
        notebook = NotebookNode(nbformat.read(file, as_version=4))
    notebook.cells = _with_outputs(cells, notebook)
    notebook.metadata["reused"] = reused
    return notebook


def _with_outputs(cells: list[NotebookNode], executed: NotebookNode) -> list[NotebookNode]:
    """Today's cells, with the outputs of an earlier run of the same code."""
    results = (cell for cell in executed.cells if cell.cell_type == "code")
    merged = []
    for cell in cells:
        merged.append(cell)
        if cell.cell_type == "code":
            result = next(results)
            cell.update(outputs=result.outputs, execution_count=result.execution_count)
        if executed.metadata.parameters and "parameters" in cell.metadata.get("tags", []):
            merged.append(next(results))  # the cell that papermill injected
    return merged
