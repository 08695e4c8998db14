version: "2"
run:
  build-tags: [faults, browser, deploy]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, lll, nilerr, noctx, revive, unconvert, unparam, usetesting]
  settings:
    lll: {line-length: 120, tab-width: 4}
    depguard:
      rules:
        solver:
          files: ["**/internal/solver/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: solvers stand alone}, {pkg: os, desc: solvers do no I/O}, {pkg: net, desc: solvers do no I/O}]
          allow: [cairn/internal/solver]
        leaves:
          files: ["**/model/*.go", "**/internal/program/**", "**/internal/local/**", "**/internal/process/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
        client:
          files: ["**/client/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: the public client brings in nothing of the servers}]
          allow: [cairn/model]
        game:
          files: ["**/internal/game/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/model, cairn/internal/solver]
        files:
          files: ["**/internal/input/**", "**/internal/picture/**", "**/internal/export/**", "**/internal/testset/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/model, cairn/internal/solver, cairn/internal/game, cairn/internal/input]
        sweep:
          files: ["**/internal/sweep/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/model, cairn/internal/solver, cairn/internal/game, cairn/internal/input, cairn/internal/picture]
        problem:
          files: ["**/internal/problem/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/model, cairn/internal/solver, cairn/internal/game, cairn/internal/input]
        judge:
          files: ["**/internal/judge/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/model, cairn/internal/problem, cairn/internal/process]
        custom:
          files: ["**/internal/custom/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/model, cairn/internal/solver, cairn/internal/game, cairn/internal/process]
        postgres:
          files: ["**/internal/postgres/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/model, cairn/migrations]
        store:
          files: ["**/internal/store/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/model, cairn/internal/game, cairn/internal/sweep, cairn/internal/postgres]
        backup:
          files: ["**/internal/backup/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/model, cairn/internal/local, cairn/internal/postgres, cairn/internal/store]
        jobs:
          files: ["**/internal/jobs/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/model, cairn/internal/game, cairn/internal/sweep, cairn/internal/custom, cairn/internal/store, cairn/internal/queue]
        webhook:
          files: ["**/internal/webhook/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/model, cairn/internal/program, cairn/internal/store, cairn/internal/queue]
        maintenance:
          files: ["**/internal/maintenance/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/model, cairn/internal/store, cairn/internal/queue, cairn/internal/webhook]
        queue:
          files: ["**/internal/queue/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/model, cairn/internal/store]
        solving:
          files: ["**/internal/store/**", "**/internal/jobs/**", "**/internal/queue/**", "!$test"]
          deny: [{pkg: cairn/internal/solver, desc: reach a solver through package game or sweep}]
        http:
          files: ["**/internal/api/**", "**/internal/web/**", "!$test"]
          deny: [{pkg: cairn/internal/cli$, desc: imports run downwards}, {pkg: cairn/internal/server, desc: imports run downwards}]
        api:
          files: ["**/internal/api/**"]
          deny:
            - {pkg: cairn/internal/store, desc: the API goes through jobs}
            - {pkg: cairn/internal/postgres, desc: the API goes through jobs}
            - {pkg: cairn/internal/queue, desc: the API goes through jobs}
        asynq:
          files: ["$all", "!**/internal/queue/**", "!**/bench/**"]
          deny: [{pkg: github.com/hibiken/asynq, desc: only internal/queue knows asynq}]
        sql:
          files: ["**/internal/**", "!**/internal/store/**", "!**/internal/postgres/**", "!**/internal/local/**"]
          deny: [{pkg: github.com/jackc/pgx, desc: only internal/store and internal/postgres speak SQL}]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Go has no way to continue a struct tag on another line.
      - {linters: [lll], source: '^\s*\w+\s+\S+\s+`\w+:".*"`$'}
formatters:
  enable: [gofmt, golines]
  settings:
    golines: {max-len: 120, tab-len: 4, reformat-tags: false}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
