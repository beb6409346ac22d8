# frozen_string_literal: true

require_relative "clock"
require_relative "fingerprint"
require_relative "peer"
require_relative "report"
require_relative "settings"

# Times cases in Curium and in its peers, who take turns, and reports whether their results agree.
class Contest
  OWN = "Curium"

  # @param file [String] the one in bench/peers that has the same cases
  # @return the block's value
  def self.open(file, libraries)
    peers = Settings.peers(libraries).map { Peer.new(_1, file) }
    Report.results[:peers] = peers.map(&:version)
    contest = new(peers)
    yield(contest).tap { Report.check("the results agree with the peers'", contest.disagreements) if peers.any? }
  ensure
    peers&.each(&:close)
  end

  # @return [Array<String>]
  attr_reader :disagreements

  def initialize(peers)
    @peers = peers
    @disagreements = []
  end

  def libraries = @peers.map(&:library)

  # @return [Array<Integer>] the most device memory that each peer's arrays have taken
  def peak_bytes = @peers.map(&:peak_bytes)

  # @param arguments [Hash] for the peers to make the case from
  # @param result [Proc, nil] runs the case once and returns its result, if the block's value is not that
  # @param options [Hash] those of {Fingerprint.agree?}, and for each turn, those of {Clock.times}
  # @return [Hash{String => Clock::Times}] of Curium, and of each peer that can express the case
  def race(name, arguments, turns:, result: nil, **options, &work)
    schedule = options.except(:random, :tolerance)
    @peers.each { _1.prepare(name, arguments) }
    entrants = check_results(name, Fingerprint.of((result || work).call), options.slice(:random, :tolerance))
    theirs = entrants.map { |peer| -> { peer.times(**schedule) } }
    times = Clock.in_turns(Settings.small? ? 1 : turns, -> { Clock.times(**schedule, &work).all }, *theirs)
    [OWN, *entrants.map(&:library)].zip(times).to_h
  end

  private

  # @return [Array<Peer>] those that have one
  def check_results(name, own, agreement)
    @peers.select do |peer|
      other = peer.fingerprint
      @disagreements << "#{name} in #{peer.library}" if other && !Fingerprint.agree?(own, other, **agreement)
      other
    end
  end
end
