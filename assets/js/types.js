// The shapes that modules share. `sitegen/render/` writes those that end in Data.

/**
 * @typedef {string | number} Value
 * @typedef {[string, Value | null]} Setting A name and its value, which is null where it was not recorded.
 * @typedef {[string, string]} Fact Its words, and how much of the input states it, where not all does.
 * @typedef {"sheet" | "details" | "measurements" | "changes" | "history" | "logs"} ItemKind
 *
 * @typedef {object} SiteData
 * @property {[string, number, string | null][]} parts Each tool and concurrency, and the path of what it replaces here.
 * @property {string} tool
 * @property {number} concurrency
 * @property {string} measuredWith Both in words. It is empty on a site of llama-bench alone.
 * @property {string[]} otherModels Those that this tool ran only at other concurrencies.
 * @property {{model: string, machine: string, gpus: string, words: string}[]} otherTools Where one generated faster.
 * @property {string} defaultView
 * @property {string} narrowView The one that a phone opens on.
 * @property {Fact[]} facts What is true of all experiments together.
 * @property {string} baseline The one for all experiments together.
 * @property {string} url The published address, where the owner gave it.
 * @property {{editor: string, folder: string} | null} submissions Where readers can add a file on GitHub.
 * @property {string} start The fragment that stands for an empty one.
 * @property {Record<string, string>} kinds Names of the failure kinds.
 * @property {Record<string, string>} badges
 * @property {Record<string, string>} settings What each is called.
 * @property {string[]} genericWords Those that do not tell one card from another.
 * @property {string[]} switches The settings that are on or off.
 * @property {(string | null)[]} legendTags The tag that each legend dialog explains.
 * @property {{name: string, baseline: string}[]} experiments
 * @property {MachineData[]} machines A machine has an entry for each of its experiments.
 * @property {Record<ItemKind, [number, string][]>} files The first item number and the path of each file.
 * @property {number} detailsPerItem
 * @property {string} catalogue The path of a CatalogueData.
 * @property {string | null} scoreboard The path of a ScoreboardData.
 * @property {{library: string, themes: string}} charts
 *
 * @typedef {object} MachineData
 * @property {number} number It is the same at every concurrency.
 * @property {string} experiment
 * @property {string} name
 * @property {string} page Its address, where the site has several machines.
 * @property {string} label Its name for readers.
 * @property {string} hardware What its logs show, where the label does not say it.
 * @property {string} words All that a search finds it by.
 * @property {number | null} lookalikes Equal for inferred machines whose logs show the same hardware.
 * @property {boolean} isKnown False where its logs name no hardware, among machines that do.
 * @property {boolean} isNamed False where its name only stands in for none.
 * @property {boolean} isRecorded Whether its label says which computer it is.
 * @property {boolean} hasExperiment
 * @property {boolean} isOrdered
 * @property {number | null} bandwidth Peak memory bandwidth in GB/s.
 * @property {ColumnData[]} columns Those of all its campaigns, where it has several.
 * @property {CampaignData[]} campaigns Oldest first.
 * @property {CampaignData | null} latest Each cell's newest result, where campaigns were inferred.
 * @property {[string, number][]} history Each model, and the number of its history.
 *
 * @typedef {object} CampaignData
 * @property {string} name
 * @property {boolean} isNamed
 * @property {SheetData | number} sheet
 * @property {boolean} counts Whether best speeds are looked for in it. A newer stated campaign replaces it.
 * @property {number | null} counted Its sheet without the cells that `sitegen run` measured again, where there are any.
 * @property {boolean} hasFailures
 * @property {number | null} changes
 * @property {string[]} gone The columns that only the campaign before it has.
 *
 * @typedef {object} SheetData
 * @property {{machine: Fact[], builds: Fact | null, dates: Fact | null}} facts
 * @property {RowData[]} rows
 * @property {ColumnData[]} columns
 * @property {TestData[]} tests
 * @property {Setup[]} setups
 * @property {[number, number[], number[], number[], number[], number[], (number | null)[]][]} cells
 *   For each depth: the rows, columns, tests, setups, speeds and deviations. Cells are numbered through all depths.
 * @property {[number, number, number | null, number][]} repeats Cell, runs, low end where they disagree, and slowest.
 * @property {[number, string][]} slower The cells whose setup was much slower in its newest run, and that in words.
 * @property {[number, number, number, number][]} gaps Row, column, test and failure.
 * @property {Failure[]} failures
 * @property {string[]} inferredVariants The variants that are only the owner's words.
 * @property {[string, string][]} unread Where input that may hold results could not be read, and why.
 * @property {number[]} details
 * @property {Record<string, number>} measurements The item that holds each one's values, by cell.
 *
 * @typedef {object} RowData
 * @property {string} model
 * @property {string[]} badges
 * @property {Setting[]} sweep The swept settings that set this row apart.
 * @property {string | null} quant
 * @property {string} family
 * @property {string} page The address of its model's page.
 * @property {number | null} params In billions.
 * @property {number | null} size In GiB.
 * @property {string | null} file
 * @property {number | null} trainedContext
 * @property {boolean} dense
 *
 * @typedef {{name: string, backend: string, variant: string, tags: string[], isKnown: boolean}} ColumnData
 * @typedef {{name: string, prompt: number, gen: number, depth: number}} TestData
 *
 * @typedef {object} Setup
 * @property {[string, Value, boolean][]} settings Name, value, and whether the table showed it by leaving it out.
 * @property {Record<string, Value>} meant All that is known, with one spelling for each meaning.
 * @property {string[]} recorded Those of `meant` that the log printed.
 * @property {string[] | null} tableColumns Those that a Markdown table shows only because they were set.
 * @property {string[]} usual Those that were printed, and are at their default.
 * @property {string[]} unknown Those that a header names, with no row to give their value.
 * @property {string[]} devices
 * @property {string | null} hardware
 * @property {string | null} cpu
 * @property {string | null} build
 * @property {string | null} buildName Such as "7423 (2aa45ef)", with no number that says nothing.
 * @property {number | null} buildNumber Only where it is upstream's, so that it shows the build's age.
 * @property {number} gpuCount
 * @property {number} gpusByLog The number that its log shows, whatever a tag such as `single` says.
 * @property {boolean} isOnCpu
 * @property {string} gpus Words such as "2 GPUs". It is empty for one.
 * @property {string | null} campaign
 * @property {string[]} warnings
 * @property {number | null} memoryMib That of the GPUs that it used.
 * @property {boolean} isImpossible Whether the speed needs more than its machine's memory gives.
 * @property {boolean} sharesMemory Whether its GPUs use the computer's own memory.
 * @property {Commands | null} commands Only llama-bench records enough for them.
 *
 * @typedef {object} Commands The parts of the command that serves a setup, quoted for a shell.
 * @property {string} server Its variables, its launcher and the program.
 * @property {string} options
 * @property {string[]} notes
 *
 * @typedef {object} Failure
 * @property {string | null} model
 * @property {string} page That of its model.
 * @property {string | null} quant
 * @property {string | null} column
 * @property {string[]} inferred
 * @property {number | null} depth
 * @property {string} kind
 * @property {string} message
 * @property {string} hint
 * @property {string | null} need What it asked for when it ran out of memory, in words.
 * @property {string | null} fixedIn The later campaign in which the same run finished.
 * @property {boolean} isOutOfTime The time limit of `sitegen run` stopped it.
 * @property {number} askedMib What it had on its devices and asked for, together.
 * @property {string} file
 * @property {number | null} line
 * @property {number} setup
 * @property {number} log
 *
 * @typedef {object} CatalogueData
 * @property {[string, string | null, number | null, number | null, number[], string][]} models
 *   Name, model cell, parameters, size, the machines that ran it, and its page.
 * @property {Record<string, string>} headings The setting under each of llama-bench's table headings.
 * @property {SettingRules} rules
 * @property {string} integrated A pattern for the names of integrated GPUs.
 *
 * @typedef {object} SettingRules
 * @property {number} firstBuild A lower number says nothing about the defaults.
 * @property {Record<string, Value>} always The defaults that never changed.
 * @property {Record<string, [number, Value | null][]>} byBuild Each default, and the build that brought it.
 * @property {string[]} ofFork Settings of ik_llama.cpp, which numbers its builds otherwise.
 * @property {[string, Value, string, Value][]} synonyms A setting and its value, and those that mean the same.
 *
 * @typedef {object} ScoreData A best speed of one machine.
 * @property {number} machine Its place among the site's machines.
 * @property {number} campaign Its place among that machine's campaigns.
 * @property {string} gpus
 * @property {TestData} test
 * @property {number} tps
 * @property {number | null} sd
 * @property {number | null} low
 * @property {string} column
 * @property {string[]} words The rest of how it was reached.
 * @property {number} ties
 * @property {string | null} doubt
 * @property {string[]} warnings
 *
 * @typedef {{models: [RowData, ScoreData[]][]}} ScoreboardData The model that most machines ran comes first.
 */

/**
 * @typedef {RowData & {key: string}} Row
 * @typedef {"pp" | "tg" | "mixed"} Kind
 * @typedef {TestData & {key: string, kind: Kind, size: number, columns: Set<Column>}} Test
 *   Its columns are known once `cellsAt` has run for its depth.
 * @typedef {{tps: number, sd: number | null, low: number | null}} Speed Where its runs disagree, `low` is the slowest.
 * @typedef {(string | {name: string})[]} Phrase Text in which names stand out.
 *
 * @typedef {object} Column A backend with its variant. In a table it may also be a machine or a setting's value.
 * @property {string} key
 * @property {string} base The name without its tags and variant.
 * @property {string[]} tags
 * @property {string} backend
 * @property {string} variant
 * @property {boolean} isKnown Whether the logs name its backend.
 * @property {string} contestant The name under which it is ranked. An inferred variant counts for its backend.
 *
 * @typedef {object} Cell
 * @property {Sheet} sheet
 * @property {Row} row
 * @property {Column} column
 * @property {Test} test
 * @property {Setup} setup
 * @property {"ok" | "failed" | "incomplete"} state
 * @property {number} tps NaN unless the state is ok.
 * @property {number | null} sd
 * @property {number} index Its number in the sheet, or its log's number when it holds no result.
 * @property {Failure | null} failure
 * @property {number | null} low The slowest run's speed, where the runs disagree.
 * @property {number} [slowest] That of the slowest run with no warning, wherever there are several.
 * @property {string} [slower] How much slower the newest run of its setup is, in words.
 * @property {number} runs
 *
 * @typedef {object} Sheet One campaign of one machine.
 * @property {MachineData} machine
 * @property {CampaignData} campaign
 * @property {SheetData} data
 * @property {Row[]} rows
 * @property {Column[]} columns
 * @property {Test[]} tests
 * @property {(depth: number) => Cell[]} cellsAt
 *
 * @typedef {object} Scope What the filters can choose from: one sheet, or several.
 * @property {Sheet[]} sheets
 * @property {Column[]} columns
 * @property {number[]} depths
 * @property {string[]} quants
 * @property {number[]} sizes Parameter counts, ascending.
 * @property {Map<string, string[]>} sweeps The values of each swept setting.
 * @property {string[]} measurements
 *
 * @typedef {object} State The whole view. It lives in the URL fragment.
 * @property {string} view
 * @property {number | null} depth
 * @property {string} q
 * @property {string} quant
 * @property {number | null} min
 * @property {number | null} max
 * @property {string} experiment
 * @property {string} machine
 * @property {string} campaign
 * @property {string} columns
 * @property {string[]} hide
 * @property {string[]} order
 * @property {string[]} plot
 * @property {Map<string, string>} options Everything else: `set.<setting>`, `width.<column>`, and each view's own.
 *
 * @typedef {object} Line
 * @property {string} key
 * @property {Row} row
 * @property {string[]} labels What sets it apart from the other lines of its model.
 * @property {Test} test That of its first cell.
 * @property {(Cell | undefined)[]} cells
 * @property {Set<string> | null} hidden The columns in which a filter hides a cell.
 *
 * @typedef {object} Table
 * @property {string} name A test, or a kind where many sizes share the table.
 * @property {Kind} kind
 * @property {number} depth
 * @property {string} axis What the columns are: backend, machine, or a setting.
 * @property {Column[]} columns
 * @property {Line[]} lines
 *
 * @typedef {{title: string, header: string[], rows: (Value | null)[][]}} Export
 * @typedef {{name: string, of: (cell: Cell) => number | null}} Measurement
 *
 * @typedef {object} Context What a view draws from.
 * @property {SiteData} site
 * @property {Scope} scope
 * @property {State} state
 * @property {number} depth The one asked for if the scope has it, else the lowest.
 * @property {(change: Change, gesture?: string) => void} update Changes of one gesture share a history entry.
 * @property {(change: Change) => string} href
 *
 * @typedef {Partial<Omit<State, "options">> & {options?: Record<string, string>}} Change An empty option is removed.
 *
 * @typedef {[string, string][]} Choices Values and their labels.
 * @typedef {object} Menu One choice among several. A menu with a single choice is not shown.
 * @property {string} id
 * @property {string} label
 * @property {Choices} choices
 * @property {string} chosen
 * @property {string} usual The choice that shows no chip.
 * @property {(value: string) => Change} change
 *
 * @typedef {object} Drawing
 * @property {boolean} [spansConcurrencies] Whether it shows all of them, and not the chosen one.
 * @property {boolean} [spansMachines] Likewise.
 * @property {boolean} [startsOnAllDepths] Whether the first depth stands for all of them.
 * @property {Node[]} body
 * @property {Node[]} [verdict]
 * @property {Node[]} [toolbar] It stands above the body, and is left alone while the reader types in it.
 * @property {Node[]} [controls] They stand in sight, in the row of controls.
 * @property {Menu[]} [menus] They stand behind "More filters".
 * @property {() => Export[]} exports
 * @property {() => Promise<Export[]>} [records] For CSV, where that differs from the exports.
 * @property {() => void} [mounted] Runs once the body is in the document.
 * @property {string} [stats]
 * @property {number[]} [depths] In place of the scope's. Empty where the view covers them all.
 * @property {Column[]} [columns] In place of the scope's tick boxes.
 *
 * @typedef {object} View
 * @property {string} tab
 * @property {string} [mode] What sets it apart from the other views of its tab.
 * @property {"sheet" | "experiments" | "site"} covers
 *   One sheet; every experiment until the reader picks one; or the whole site.
 * @property {(scope: Scope, site: SiteData) => boolean} isOffered The scope is that of a view of one sheet.
 * @property {boolean} [hasAxis] Whether the reader can choose what its columns are.
 * @property {(site: SiteData, state: State) => Promise<State>} [locate] Finds the machine that a link means.
 * @property {(context: Context) => Drawing | Promise<Drawing>} draw
 */

export {};
