AllCops:
  TargetRubyVersion: 3.1
  NewCops: enable
  SuggestExtensions: false
  Exclude:
    - "build/**/*"
    - ".*/**/*"

Style/StringLiterals:
  EnforcedStyle: double_quotes

# A module that several files add to is described once.
Style/Documentation:
  AllowedConstants: [Curium, Methods, RawCalls]
  Exclude:
    - "tests/**/*"

# On an array, `a > 0` gives a mask, and `a.positive?` does not exist.
Style/NumericPredicate:
  Enabled: false

Naming/MethodParameterName:
  MinNameLength: 1

# The older gems' names, CUDA's, and Ruby's own.
Naming/MethodName:
  Exclude:
    - "ruby-ffi/lib/curium/kernels/library/*"
    - "ruby-ffi/lib/curium/compat/**/*"

Naming/ClassAndModuleCamelCase:
  Exclude:
    - "ruby-ffi/lib/curium/compat/**/*"

# Numo's names, such as count_1.
Naming/VariableNumber:
  Enabled: false

# A formula has many operators and no branches.
Metrics/AbcSize:
  Max: 30
  Exclude:
    - "tests/**/*"

Metrics/CyclomaticComplexity:
  Max: 9

Metrics/PerceivedComplexity:
  Max: 10

Metrics/MethodLength:
  Max: 15
  CountAsOne: [array, hash, heredoc]

Metrics/ModuleLength:
  CountAsOne: [hash]

Metrics/ParameterLists:
  CountKeywordArgs: false

Metrics/ClassLength:
  Exclude:
    - "tests/**/*"

Metrics/BlockLength:
  Exclude:
    - "tests/**/*"

# Ruby 3.1 refuses an anonymous block beside keywords, and 3.3.0 one that is used inside a block.
Naming/BlockForwarding:
  Enabled: false

# `a.inplace + 1` is a statement.
Lint/Void:
  Exclude:
    - "{bench,examples,tests}/**/*"
