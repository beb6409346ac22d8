# frozen_string_literal: true

require "curium"
require_relative "../number_table"

# A CSV file with an image in each row: its pixels, by channel, row and column, and perhaps a label at one end.
class ImageTable
  class Error < StandardError; end

  SMALLEST_SIDE = 4
  MOST_CLASSES = 10_000
  LABEL_HEADING = /\A(label|class|target|category|digit|y)s?\z/i

  # Yields the count of rows so far.
  def initialize(path, header: false, &progress)
    @path = path
    @headings = []
    rows = NumberTable.read(path, header:, headings: @headings, &progress)
    rows.shift if @headings.empty? && numbers_columns?(rows.first)
    refuse "it has no rows of numbers" if rows.empty?
    @table = Curium::DFloat.cast(rows)
  rescue NumberTable::Error => e
    raise Error, "#{e.message}#{'; if that row is a heading, give --header' if e.message.include?(': line 1, ')}"
  end

  def size = @table.shape.first

  # @return [:first, :last, nil] the end whose heading says that it has the labels
  def named_label = %i[last first].find { |side| @headings.last&.public_send(side)&.match?(LABEL_HEADING) }

  # @return [Array<Integer>] the shape of a square image of one channel that fills a row, but for its label
  def square
    side = Integer.sqrt(columns - 1)
    return [1, side, side] if side**2 == columns - 1

    refuse "its #{columns} columns are not a square image and a label; give --shape"
  end

  # @param label [:first, :last, nil] the column to leave out; it must be given if there is one too many
  # @return [Curium::SFloat] [rows, channels, height, width]
  def images(shape, label)
    refuse "an image must be at least #{SMALLEST_SIDE} pixels high and wide" if shape.drop(1).min < SMALLEST_SIDE
    images = Curium::SFloat.cast(@table[true, pixel_columns(shape.reduce(:*), label)]).reshape(size, *shape)
    images.isfinite.all? ? images : refuse("it has a pixel too large for single precision")
  end

  # @param label [:first, :last, nil] nil is the last column, unless that does not look like labels
  # @return [Array(Curium::Int64, Curium::NArray)] the distinct labels, and for each row, its label's place among them
  def labels(shape, label)
    refuse "its #{columns} columns leave none for a label" if columns <= shape.reduce(:*)
    values = whole_numbers(@table[true, label == :first ? 0 : -1])
    classes, targets, counts = values.unique(return_inverse: true, return_counts: true)
    if label.nil? && counts.max > 0.9 * size
      refuse "over 90% of its rows end in #{classes[counts.argmax]}, like a corner pixel; give --label first or last"
    end
    refuse "it needs 2 to #{MOST_CLASSES} labels, not #{classes.size}" unless classes.size.between?(2, MOST_CLASSES)
    [classes, targets]
  end

  private

  def columns = @table.shape.last

  # As pandas and spreadsheets name columns that have no names. The label's, at either end, may be any number.
  def numbers_columns?(row)
    [row.drop(1), row[...-1], row].product([0, 1]).any? { |names, start| names == [*start...(start + names.size)] }
  end

  def pixel_columns(count, label)
    return true if columns == count

    refuse "it has #{columns} columns, but an image has #{count} pixels" if columns != count + 1
    refuse "it has one column more than an image has pixels; give --label first or last" unless label
    label == :first ? (1..) : (...-1)
  end

  def whole_numbers(values)
    odd = values.ne(values.round) | (values.abs > 2**53)
    refuse "the label #{values[odd][0]} is not a whole number of at most 15 digits" if odd.any?
    Curium::Int64.cast(values)
  end

  def refuse(reason) = raise(Error, "#{@path}: #{reason}")
end
