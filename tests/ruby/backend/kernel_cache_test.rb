# frozen_string_literal: true

require "fileutils"
require_relative "../test_helper"

class KernelCacheTest < CuriumTest
  def setup = @folder = Dir.mktmpdir
  def teardown = FileUtils.remove_entry(@folder)

  on_gpu "a second process compiles nothing", signatures: false do
    FileUtils.rm_f(entries)

    assert_equal [1, 0], [compiles, compiles]
  end

  on_gpu "eight cold starts at once all succeed, and leave one entry", signatures: false do
    FileUtils.rm_f(entries)
    device = Curium.device
    counts = Array.new(8) { Thread.new { Curium.with_device(device) { compiles } } }.map(&:value)

    assert_equal [1, 1, 0], [counts.max, entries.size, compiles]
  end

  on_gpu "a truncated entry is rebuilt", signatures: false do
    compiles
    entries.each { File.truncate(_1, File.size(_1) / 2) }

    assert_equal [1, 0], [compiles, compiles]
  end

  on_gpu "a folder that cannot be made does not stop a program", signatures: false do
    FileUtils.touch(File.join(@folder, "kernels"))

    assert_equal [1, 1], [compiles, compiles]
  end

  private

  def entries = Dir.glob("kernels/*", base: @folder).map { File.join(@folder, _1) }

  # Runs one kernel in a new process.
  def compiles
    sum, count = output_of("puts (Int32[1, 2] * 3).sum, Curium.stats[:compiles]",
                           "CURIUM_CACHE_DIR" => @folder, "CURIUM_KERNELS" => "compiled").split

    assert_equal "9", sum
    Integer(count)
  end
end
