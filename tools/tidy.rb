# frozen_string_literal: true

# tools/tidy.rb BUILD_FOLDER FILE...: runs clang-tidy on the files, many at a time.
#
# Most of clang-tidy's time goes to the system's headers, again for each file. So files are joined into batches, which
# pay for those once. A batch can only clear a file. One that it cannot clear is checked alone, and that has the last
# word, so two files that disagree when they are joined cost nothing but time.

require "etc"
require "json"
require "open3"
require "shellwords"
require "tempfile"

module Tidy
  COMMAND = ["clang-tidy-19", "--quiet", "--config-file=#{__dir__}/../.clang-tidy",
             "--extra-arg=-fno-caret-diagnostics", "--extra-arg=-ferror-limit=0"].freeze

  # A file, and the compiler's options for it; nil if the build has none.
  Source = Struct.new(:path, :options) do
    def text = @text ||= File.binread(path)
  end

  # Files with the same options. Their text is joined, not included, since some checks look at the main file alone.
  class Batch
    MAX_SIZE = 40

    # clang-tidy will not run with no check at all, and this one costs next to nothing.
    ONLY_COMPILE = "--checks=-*,misc-unused-alias-decls"

    def initialize(sources)
      @sources = sources
    end

    # @return [Array<Source>] those that do not compile after the ones before them
    def misfits = blamed(run(ONLY_COMPILE), /error|note: in instantiation/).compact - @sources.take(1)

    # @return [Array<Source>] those that it cannot clear
    def suspects
      report = run
      return [] unless report

      found = blamed(report, /error/)
      found.empty? || found.include?(nil) || report.include?("[clang-diagnostic-error]") ? @sources : found
    end

    private

    # @return [String, nil] what clang-tidy said, if it failed
    def run(*arguments)
      beside = @sources.map { "-iquote#{File.dirname(_1.path)}" }.uniq
      Tempfile.create(%w[batch .cpp], binmode: true) do |file|
        file.write(*@sources.map(&:text))
        file.close
        report, status = Open3.capture2e(*COMMAND, *arguments, file.path, "--", *@sources.first.options, *beside)
        report.gsub(file.path, "batch") unless status.success?
      end
    end

    # The source of each such line of the report, or nil for a header.
    def blamed(report, kind)
      by_line = @sources.flat_map { [_1] * _1.text.count("\n") }
      report.to_s.scan(/^(.+?):(\d+):\d+: #{kind}/).map { |file, line| by_line[line.to_i - 1] if file == "batch" }.uniq
    end
  end

  # One run over many files, on every core.
  class Run
    def initialize(build, paths)
      @build = build
      options = JSON.parse(File.read(File.join(build, "compile_commands.json"))).to_h do |entry|
        [entry["file"], entry["command"].shellsplit.drop(1).take_while { _1 != "-o" }]
      end
      @sources = paths.map { File.expand_path(_1) }.sort.map { Source.new(_1, options[_1]) }
    end

    # @return [Boolean] whether every file is clean
    def call
      in_parallel(groups_of(@sources).sort_by { -_1.size }) do |group|
        suspects = group.one? ? group : Batch.new(group).suspects
        suspects.map { system(*COMMAND, "-p", @build, _1.path) }.all?
      end.all?
    end

    private

    # Each compiles as a batch. The misfits of one round are tried with each other in the next.
    def groups_of(sources)
      return [] if sources.empty?

      drafts = sources.group_by { _1.options || _1.path }.values.flat_map { _1.each_slice(Batch::MAX_SIZE).to_a }
      misfits = in_parallel(drafts) { _1.one? ? [] : Batch.new(_1).misfits }.flatten
      drafts.map { _1 - misfits } + groups_of(misfits)
    end

    def in_parallel(items)
      queue = Queue.new(items).close
      Array.new(Etc.nprocessors) do
        Thread.new { Enumerator.produce { queue.pop }.lazy.take_while(&:itself).map { yield _1 }.to_a }
      end.flat_map(&:value)
    end
  end
end

exit Tidy::Run.new(ARGV.shift, ARGV).call if $PROGRAM_NAME == __FILE__
