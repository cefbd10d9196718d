# Ruff at the version in packaging/constraints.txt, which CI uses too.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --fix --force-exclude
        language: python
        additional_dependencies: &ruff [ruff==0.17.8]
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format --force-exclude
        language: python
        additional_dependencies: *ruff
        types: [python]
