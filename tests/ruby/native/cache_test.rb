# frozen_string_literal: true

require_relative "../test_helper"

class NativeCacheTest < CuriumTest
  Cache = Native.const_get(:Cache)
  ANOTHER_USER = 65_534

  def setup
    @root = File.realpath(Dir.mktmpdir)
    @outer_cache = ENV.fetch("CURIUM_CACHE_DIR", nil)
    @parent = File.join(@root, "not yet/made")
    @folder = File.join(@parent, "native")
    File.write(@built = File.join(@root, "library.so"), "code")
    umask = File.umask(0)
    @library = cache.save(@built, [])
    File.umask(umask)
  end

  def teardown
    ENV["CURIUM_CACHE_DIR"] = @outer_cache
    FileUtils.remove_entry(@root)
  end

  test "it is private whatever the umask" do
    assert_equal @library, cache.find
    assert_equal [0o700, 0o700, 0o600, 0o600], [@parent, @folder, *entries].map { File.stat(_1).mode & 0o777 }
  end

  test "its folder's name need not be UTF-8" do
    root = File.join(@root, "caf\xE9")

    assert_equal [cache(root).save(@built, []), true], [cache(root).find, File.directory?("#{root}/native")]
    refute_nil cache(root).find
  end

  test "an entry, a folder or a parent that others can write to is not used" do
    [*entries, @folder, @parent, @root].each { |path| with_mode(0o707, path) { assert_nil cache.find, path } }
    with_mode(0o1777, @folder) { assert_nil cache.save(@built, []) }
    with_mode(0o1777, @parent) { assert_equal @library, cache.find }
  end

  test "a link is followed only if both it and its target are safe" do
    Dir.mkdir(links = File.join(@root, "links"), 0o700)
    File.symlink(@parent, link = File.join(links, "cache"))

    assert_equal @library, cache(link).find
    [links, File.dirname(@parent)].each { |path| with_mode(0o707, path) { assert_nil cache(link).find, path } }
  end

  test "nothing of another user's is used" do
    skip "only root can give a file away" unless Process.euid.zero?
    File.symlink(@parent, link = File.join(@root, "link"))
    [*entries, @folder, @parent, link].each do |theirs|
      File.lchown(ANOTHER_USER, nil, theirs)

      assert_nil cache(link).find, theirs
      File.lchown(0, nil, theirs)
    end
    with_mode(0o770, @parent) { assert_equal @library, cache.find }
    File.chown(nil, ANOTHER_USER, @parent)
    with_mode(0o770, @parent) { assert_nil cache.find }
  end

  test "pruning drops no file but the cache's own" do
    File.write(notes = File.join(@folder, "notes.txt"), "mine")
    File.utime(0, 0, notes)
    40.times { File.write(@built, "code #{_1}") && cache(@parent, _1).save(@built, []) }

    assert_path_exists notes
    assert_equal Cache::MAX_FILES + 1, entries.size
  end

  private

  def entries = Dir.children(@folder).map { File.join(@folder, _1) }

  def cache(root = @parent, recipe = "recipe")
    ENV["CURIUM_CACHE_DIR"] = root
    Cache.new([recipe])
  end

  def with_mode(mode, path)
    former = File.stat(path).mode
    File.chmod(mode, path)
    yield
    File.chmod(former, path)
  end
end
