"""Drives mcp-audits through its public classes.

Reads {name: [surface, ...]} from a file. For each name, prints what it found in each surface and
the processor seconds that its analysis took, without start-up or parsing.
"""
import json
import sys
import time

from mcp_audit.analyzer import PermissionAnalyzer
from mcp_audit.injection import InjectionDetector
from mcp_audit.models import ToolAnnotations, ToolInfo
from mcp_audit.scorer import RiskScorer

HINTS = {
    "readOnlyHint": "read_only_hint",
    "destructiveHint": "destructive_hint",
    "idempotentHint": "idempotent_hint",
    "openWorldHint": "open_world_hint",
}
analyzer, detector, scorer = PermissionAnalyzer(), InjectionDetector(), RiskScorer()


def tool_info(tool):
    hints = tool.get("annotations")
    return ToolInfo(
        name=tool["name"],
        description=tool.get("description"),
        input_schema=tool.get("inputSchema"),
        annotations=ToolAnnotations(**{to: hints.get(key) for key, to in HINTS.items()}) if hints else None,
    )


def analyse(tools):
    permissions = analyzer.analyze_server(tools)
    return permissions, scorer.score_server(permissions), detector.scan_server(tools)


def measure(surfaces):
    servers = [[tool_info(tool) for tool in surface["tools"]] for surface in surfaces]
    seconds = []
    for _ in range(3):
        start = time.process_time()
        results = [analyse(tools) for tools in servers]
        seconds.append(time.process_time() - start)
    return {
        "seconds": sorted(seconds)[1],
        "servers": [
            {
                "permissions": [one.model_dump(mode="json") for one in permissions],
                "risk": risk.model_dump(mode="json"),
                "injections": [one.model_dump(mode="json") for one in injections],
            }
            for permissions, risk, injections in results
        ],
    }


with open(sys.argv[1], encoding="utf-8") as sets:
    json.dump({name: measure(surfaces) for name, surfaces in json.load(sets).items()}, sys.stdout)
