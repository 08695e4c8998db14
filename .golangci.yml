version: "2"
run:
  build-tags: [faults, browser, deploy]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, nilerr, noctx, revive, unconvert, unparam, usetesting]
  settings:
    depguard:
      rules:
        solver:
          files: ["**/internal/solver/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: solvers stand alone}, {pkg: os, desc: solvers do no I/O}, {pkg: net, desc: solvers do no I/O}]
          allow: [cairn/internal/solver]
        input:
          files: ["**/internal/input/**", "**/internal/model/**", "**/internal/program/**", "**/internal/local/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/internal/solver]
        below-the-queue:
          files: ["**/internal/store/**", "**/internal/games/**", "**/internal/picture/**", "**/internal/export/**", "**/internal/testset/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/internal/solver, cairn/internal/input, cairn/internal/model, cairn/migrations]
        queue:
          files: ["**/internal/jobs/**", "!$test"]
          list-mode: lax
          deny: [{pkg: cairn/, desc: imports run downwards}]
          allow: [cairn/internal/solver, cairn/internal/input, cairn/internal/model, cairn/internal/games, cairn/internal/store]
        http:
          files: ["**/internal/api/**", "**/internal/web/**", "**/internal/client/**", "!$test"]
          deny: [{pkg: cairn/internal/cli$, desc: imports run downwards}, {pkg: cairn/internal/server, desc: imports run downwards}]
        asynq:
          files: ["$all", "!**/internal/jobs/**", "!**/bench/**"]
          deny: [{pkg: github.com/hibiken/asynq, desc: only internal/jobs knows the queue}]
        sql:
          files: ["**/internal/**", "!**/internal/store/**", "!**/internal/local/**"]
          deny: [{pkg: github.com/jackc/pgx, desc: only internal/store speaks SQL}]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
