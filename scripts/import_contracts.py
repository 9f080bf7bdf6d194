"""A contract that import-linter lacks. It sees PySide6 as one module, and so cannot forbid a part of it."""

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, fields, output


class ForbiddenName(Contract):
    """No import in a package may mention any of the names."""

    source_module = fields.StringField()
    names = fields.ListField(subfield=fields.StringField())

    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        found = [
            f"{importer}, line {line['line_number']}: {line['line_contents']}"
            for importer in sorted({self.source_module, *graph.find_descendants(self.source_module)})
            for imported in sorted(graph.find_modules_directly_imported_by(importer))
            for line in graph.get_import_details(importer=importer, imported=imported)
            if any(name in line["line_contents"] for name in self.names)
        ]
        return ContractCheck(kept=not found, metadata={"found": found})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for line in check.metadata["found"]:
            output.print_error(line)
