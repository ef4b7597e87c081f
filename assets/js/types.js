// The shapes that modules share. `sitegen/render/` writes those that end in Data.

/**
 * @typedef {string | number} Value
 *
 * @typedef {object} SiteData
 * @property {string} defaultView
 * @property {Record<string, string>} kinds Names of the failure kinds.
 * @property {Record<string, string>} badges
 * @property {(string | null)[]} legendTags The tag that each legend dialog explains.
 * @property {MachineData[]} machines
 * @property {[number, string][]} logs The first log number and the path of each file of logs.
 * @property {number} detailsPerFile
 * @property {{library: string, themes: string}} charts
 *
 * @typedef {object} MachineData
 * @property {string} name
 * @property {boolean} isOrdered
 * @property {number | null} bandwidth Peak memory bandwidth in GB/s.
 * @property {CampaignData[]} campaigns Oldest first.
 * @property {[string, string][]} history Each model, and the path of its history.
 *
 * @typedef {{name: string, sheet: SheetData | string, changes: string | null}} CampaignData
 *
 * @typedef {object} SheetData
 * @property {string[]} facts
 * @property {RowData[]} rows
 * @property {{name: string, tags: string[]}[]} backends
 * @property {TestData[]} tests
 * @property {Setup[]} setups
 * @property {[number[], number[], number[], number[], number[], (number | null)[]]} cells
 *   Columns: row, backend, test, setup, speed, deviation.
 * @property {[number, number, boolean][]} repeats Cell, count, and whether they disagree.
 * @property {[number, number, number, number, number, number, string][]} gaps
 *   Row, backend, test, setup, failure (or -1), log (or -1), and the kind of failure.
 * @property {Failure[]} failures
 * @property {[string, string][]} unread Where input that may hold results could not be read, and why.
 * @property {string[]} details
 *
 * @typedef {object} RowData
 * @property {string} model
 * @property {string[]} badges
 * @property {[string, Value | null][]} sweep The swept settings that set this row apart.
 * @property {string | null} quant
 * @property {string} family
 * @property {number | null} params In billions.
 * @property {number | null} size In GiB.
 * @property {boolean} dense
 *
 * @typedef {{name: string, prompt: number, gen: number, depth: number}} TestData
 *
 * @typedef {object} Setup
 * @property {[string, Value, boolean][]} settings Name, value, and whether that is the build's default.
 * @property {string[]} devices
 * @property {string | null} hardware
 * @property {string | null} cpu
 * @property {string | null} build
 * @property {string[]} warnings
 *
 * @typedef {object} Failure
 * @property {string | null} model
 * @property {string | null} quant
 * @property {string | null} backend
 * @property {number | null} depth
 * @property {string} kind
 * @property {string} message
 * @property {string} hint
 * @property {number | null} line
 * @property {number} setup
 * @property {number} log
 */

/**
 * @typedef {RowData & {key: string}} Row
 * @typedef {"pp" | "tg" | "mixed"} Kind
 * @typedef {TestData & {kind: Kind, backends: Set<string>}} Test The backends are known once `cellsAt` has run for its depth.
 * @typedef {{name: string, base: string, tags: string[]}} Backend
 *
 * @typedef {object} Cell
 * @property {Sheet} sheet
 * @property {Row} row
 * @property {Backend} backend
 * @property {Test} test
 * @property {Setup} setup
 * @property {"ok" | "failed" | "incomplete"} state
 * @property {number} tps NaN unless the state is ok.
 * @property {number | null} sd
 * @property {number} index Its number in the sheet's details, or its log's number when it holds no result.
 * @property {Failure | null} failure
 * @property {{count: number, disagree: boolean} | null} repeats
 *
 * @typedef {object} Sheet One campaign of one machine.
 * @property {MachineData} machine
 * @property {CampaignData} campaign
 * @property {SheetData} data
 * @property {Row[]} rows
 * @property {Backend[]} backends
 * @property {Test[]} tests
 * @property {(depth: number) => Cell[]} cellsAt
 *
 * @typedef {object} Scope What the filters can choose from: one sheet, or one of each machine.
 * @property {Sheet[]} sheets
 * @property {Backend[]} backends
 * @property {number[]} depths
 * @property {string[]} quants
 * @property {number[]} sizes Parameter counts, ascending.
 * @property {Map<string, string[]>} sweeps The values of each swept setting.
 *
 * @typedef {object} State The whole view. It lives in the URL fragment.
 * @property {string} view
 * @property {number | null} depth
 * @property {string} q
 * @property {string} quant
 * @property {number | null} min
 * @property {number | null} max
 * @property {string} machine
 * @property {string} campaign
 * @property {string} columns
 * @property {string[]} hide
 * @property {string[]} order
 * @property {string[]} plot
 * @property {Map<string, string>} options Everything else: `set.<setting>`, `width.<column>`, and each view's own.
 *
 * @typedef {{key: string, base: string, tags: string[]}} Column
 * @typedef {{key: string, row: Row, labels: string[], cells: (Cell | undefined)[]}} Line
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
 *
 * @typedef {object} Context What a view draws from.
 * @property {SiteData} site
 * @property {Scope} scope
 * @property {State} state
 * @property {number} depth
 * @property {Table[]} tables
 * @property {(change: Change, gesture?: string) => void} update Changes of one gesture share a history entry.
 * @property {(change: Change) => string} href
 *
 * @typedef {Partial<Omit<State, "options">> & {options?: Record<string, string>}} Change An empty option is removed.
 *
 * @typedef {object} Drawing
 * @property {Node[]} body
 * @property {Node[]} [toolbar]
 * @property {() => Export[]} exports
 * @property {() => Export[]} [records] For CSV, where that differs from the exports.
 * @property {() => void} [mounted] Runs once the body is in the document.
 * @property {string} [stats]
 *
 * @typedef {object} View
 * @property {string} label
 * @property {(scope: Scope) => boolean} isOffered
 * @property {(context: Context) => boolean} [coversAllDepths]
 * @property {(context: Context) => Drawing | Promise<Drawing>} draw
 */

export {};
