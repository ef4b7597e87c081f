"""The data that the explorer page embeds: one sheet, and where to load the others."""

from typing import Any

from sitegen.dataset.sheets import Dataset
from sitegen.records import BADGES, FAILURE_KINDS
from sitegen.render.campaign_data import changes_data, history_files
from sitegen.render.charts import chart_files
from sitegen.render.hashed import HashedFiles
from sitegen.render.header import machine_config, sheet_facts
from sitegen.render.logs import LogStore
from sitegen.render.sheet_data import DETAILS_PER_FILE, sheet_data, unread_input
from sitegen.sources.project import Project


def page_data(project: Project, dataset: Dataset, hashed: HashedFiles) -> dict[str, Any]:
    logs = LogStore(dict(dataset.records.logs))
    embedded = dataset.machines[0].sheets[-1]
    machines = []
    for machine in dataset.machines:
        campaigns = []
        for number, sheet in enumerate(machine.sheets):
            data, setups = sheet_data(sheet, logs, hashed)
            data["facts"] = sheet_facts(project, sheet, setups)
            data["unread"] = unread_input(dataset, sheet)
            changes = changes_data(machine.sheets[number - 1], sheet) if number else None
            campaigns.append(
                {
                    "name": sheet.campaign or "Unlabelled",
                    "sheet": data if sheet is embedded else hashed.add_data("sheet", data),
                    "changes": changes and hashed.add_data("changes", changes),
                }
            )
        machines.append(
            {
                "name": machine.name or "Unlabelled",
                "isOrdered": machine.is_ordered,
                "bandwidth": machine_config(project.config, machine.name).memory_bandwidth_gbs,
                "campaigns": campaigns,
                "history": history_files(machine, hashed),
            }
        )
    chart_paths, files = chart_files()
    for path, content in files.items():
        hashed.put(path, content)
    return {
        "defaultView": project.config.default_view,
        "kinds": FAILURE_KINDS,
        "badges": BADGES,
        "legendTags": [entry.tag for entry in project.config.legend],
        "machines": machines,
        "logs": logs.write(hashed),
        "detailsPerFile": DETAILS_PER_FILE,
        "charts": chart_paths,
    }
