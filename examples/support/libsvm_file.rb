# frozen_string_literal: true

require "curium"

# A file of labelled rows in libsvm's format: "LABEL INDEX:VALUE INDEX:VALUE ...", where a feature that is left out
# is 0. Indices may start at 0 and come in any order. Blank lines, "#" comments and SVMlight's "qid:" are passed over.
class LibsvmFile
  class Error < StandardError; end

  NUMBER = /[-+]?(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d+)?/i
  FEATURE = /\d{1,18}:#{NUMBER}/
  ROW = /\A#{NUMBER}(?>\s+#{FEATURE})*+\z/
  COMPRESSED = /\A(\x1F\x8B|BZh|\xFD7zXZ|PK\x03\x04)/n

  # Rows are stored in full, as DFloat, and training takes a few copies.
  MAX_ELEMENTS = 2**29

  # @return [Array<Curium::DFloat>] a matrix for each file, with a column for each index that any of them has
  def self.matrices(*files)
    columns = files.flat_map { _1.indices.uniq }.uniq.sort
    files.map { _1.matrix(columns.empty? ? [1] : columns) }
  end

  # @return [Array<Integer>] one for each row
  attr_reader :labels
  # @return [Array<Integer>] one for each value
  attr_reader :indices

  def initialize(path)
    @path = path
    @labels, @rows, @indices, @values = Array.new(4) { [] }
    text.each_line.with_index(1) { |line, number| add(line.sub(/#.*/, "").sub(/\sqid:\d+/, "").strip, number) }
    refuse "it has no rows" if labels.empty?
  end

  # The number of features, as svm-train counts it for its default gamma.
  def width = [indices.max || 0, 1].max

  def matrix(columns)
    if labels.size * columns.size > MAX_ELEMENTS
      refuse "#{labels.size} rows of #{columns.size} features are over the limit of #{MAX_ELEMENTS} values in all"
    end
    Curium::DFloat.zeros(labels.size, columns.size).tap do |matrix|
      next if indices.empty?

      places = Curium::Int64.cast(columns).searchsorted(Curium::Int64.cast(indices))
      matrix[(Curium::Int64.cast(@rows) * columns.size) + places] = Curium::DFloat.cast(@values)
    end
  end

  private

  def text
    text = File.read(@path, encoding: "bom|utf-8", mode: "rb")
    refuse "it is compressed; unpack it first" if text.byteslice(0, 8).b.match?(COMPRESSED)
    text.scrub.encode("utf-8").encode(universal_newline: true).tr("\u00A0", " ")
  end

  def add(line, number)
    return if line.empty?

    refuse "line #{number}: #{fault_in(line)}" unless line.match?(ROW)
    label, *fields = line.gsub(/\.(?!\d)/, "").tr(":", " ").split # to_f would stop at the point in "1.e3"
    indices, values = fields.each_slice(2).to_a.transpose
    add_features(indices.map(&:to_i), values.map(&:to_f), number) if indices
    add_label(label, number)
  end

  def add_features(indices, values, number)
    refuse "line #{number}: a value is too large for a Float" unless values.all?(&:finite?)
    unless indices.uniq.size == indices.size
      refuse "line #{number} has index #{indices.tally.find { |_, count| count > 1 }.first} twice"
    end
    @rows.concat([labels.size] * indices.size)
    @indices.concat(indices)
    @values.concat(values)
  end

  def add_label(text, number)
    label = text.to_f
    unless label.abs < 2**53 && label == label.round
      refuse "line #{number}: the label #{text[0, 40]} is not the number of a class, such as -1 or 3"
    end
    labels << label.round
  end

  def fault_in(line)
    label, *features = line.split
    return "#{label[0, 40].inspect} is not a label such as -1 or 3" unless label.match?(/\A#{NUMBER}\z/o)

    "#{(features.grep_v(/\A#{FEATURE}\z/o).first || line)[0, 40].inspect} is not INDEX:VALUE, such as 3:-1.5"
  end

  def refuse(reason) = raise(Error, "#{@path}: #{reason}")
end
