# frozen_string_literal: true

# A program that uses the array API at random, as Ruby source. Its variables are the letters of VARIABLES, and its
# other names are the methods of RandomProgram::Machine. A statement that raises is logged, and the program goes on.
class RandomProgram
  VARIABLES = %i[a b c d e f g h].freeze

  # A call of a Machine's method with statements in its block, whose value is the last one's.
  Block = Struct.new(:name, :argument, :statements)

  # @return [Array<String, Block>]
  attr_reader :statements

  def initialize(statements)
    @statements = statements
  end

  def to_s = lines(statements, "%s").join("\n")

  # What a Machine evaluates.
  def source = lines(statements, "try { %s }").join("\n")

  # The least program, of those made by dropping statements and opening blocks, that the block accepts.
  def shrink(&accept)
    least = self
    skipped = 0
    while (smaller = simplifications(least.statements)[skipped])
      candidate = self.class.new(smaller)
      accept.call(candidate) ? least = candidate : skipped += 1
    end
    least.equal?(self) ? self : least.shrink(&accept)
  end

  private

  def lines(statements, pattern)
    statements.flat_map do |statement|
      next format(pattern, statement) unless statement.is_a?(Block)

      head = statement.argument ? "#{statement.name}(#{statement.argument})" : statement.name
      ["#{head} do", *lines(statement.statements, pattern).map { "  #{_1}" }, "end"]
    end
  end

  # The last statements come first, since nothing depends on them.
  def simplifications(statements)
    statements.each_with_index.reverse_each.flat_map do |statement, place|
      [[], *simpler_blocks(statement)].map { statements.take(place) + _1 + statements.drop(place + 1) }
    end
  end

  def simpler_blocks(block)
    return [] unless block.is_a?(Block)

    [block.statements, *simplifications(block.statements).map { [Block.new(block.name, block.argument, _1)] }]
  end
end
