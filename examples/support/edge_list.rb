# frozen_string_literal: true

require "csv"
require "curium"
require "set"
require_relative "text_file"

# Reads a graph with a link on each line: two names, and perhaps a weight. They are separated by tabs, commas,
# semicolons or else spaces. It passes over blank lines, those that start with # or %, and a heading.
class EdgeList
  HEADINGS = /\A(from|to|source|target|src|dst|dest|destination|node|follow(er|ee|ed)|cit(ing|ed))
              [\ _]?(node)?[\ _]?(id|\d)?\z|[\ _]id\z/ix
  NUMBER = /\A[-+]?[\d.]+\z/
  QUOTED_OR_WORD = /"((?:[^"]|"")*)"(?!\S)|(\S+)/
  NO_LINK = /\A[\s,;]*([#%]|\z)/

  # @return [Array<String>] each node's
  attr_reader :names

  # @return [Curium::Sparse] with each link's weight at [from, to]
  attr_reader :matrix

  # @param header [Boolean] whether the first row is a heading, whatever it holds
  def initialize(path, header: false)
    @path = path
    @header = header
    numbers = Hash.new { |all, name| all[name] = all.size }
    sources, targets, weights = links.map { |from, to, weight| [numbers[from], numbers[to], weight] }.transpose
    @names = numbers.keys
    @matrix = Curium::Sparse.from_triplets(sources, targets, weights, shape: [@names.size] * 2)
  end

  private

  def links
    skipped, lines = sorted_lines
    separator = ["\t", ";", ","].find { lines.last.first.strip.include?(_1) }
    rows = lines.map { |line, number| [cells(line, separator, number), number] }
    rows.shift if rows.size > 1 && (@header || heading?(rows.map { _1.first.first(2) }))
    rows.map { |cells, number| link(cells, number) }.tap { check_comments(skipped, _1, separator) }
  end

  # @return [Array(Array, Array)] the lines that are passed over, and the others, each with its number
  def sorted_lines
    text = TextFile.read(@path).unicode_normalize
    raise TextFile::Error, "#{@path}: Matrix Market cannot come by a pipe" if text.match?(/\A%+MatrixMarket/i)

    skipped, lines = text.each_line.with_index(1).partition { |line, _| line.match?(NO_LINK) }
    lines.empty? ? raise(TextFile::Error, "#{@path} has no links") : [skipped, lines]
  end

  # A node such as #ruby would lose its links.
  def check_comments(skipped, links, separator)
    names = links.map { _1[1] }.grep(/\A[#%]/).to_set
    _, number = skipped.find { |line, _| names.include?(line.split(separator, 2).first&.strip) }
    raise TextFile::Error, "#{@path}, line #{number}: it is a comment, or a link; put the name in quotes" if number
  end

  # Its names are not those of nodes. Any words will do, above nodes that are all numbers.
  def heading?(pairs)
    first, *others = pairs
    return false if others.any? { _1.intersect?(first) }

    first.all?(HEADINGS) || (first.none?(NUMBER) && others.all? { _1.all?(NUMBER) })
  end

  def cells(line, separator, number)
    return line.scan(QUOTED_OR_WORD).map { |quoted, word| word || quoted.gsub('""', '"') } unless separator

    options = { col_sep: separator, strip: " ", liberal_parsing: true }
    all = line.include?('"') ? CSV.parse_line(line.strip, **options) : line.split(separator)
    all.map { _1.to_s.strip }.reverse.drop_while(&:empty?).reverse
  rescue CSV::MalformedCSVError
    raise TextFile::Error, "#{@path}, line #{number}: a quote is not closed; a name cannot span lines"
  end

  def link(cells, line)
    weight = Float(cells.fetch(2, 1), exception: false)
    return [*cells.first(2), weight] if cells.size.between?(2, 3) && cells.none?(&:empty?) && weight

    raise TextFile::Error,
          "#{@path}, line #{line}: expected two names and perhaps a weight, not #{cells.inspect[0, 80]}"
  end
end
