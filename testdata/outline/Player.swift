// Plays tracks from a queue.

import Foundation
#if canImport(UIKit)
import class UIKit.UIImage
#endif

/// The longest queue.
let maxTracks = 100
var plays = 0

public typealias Seconds = Double

/// One recording.
public struct Track: Equatable, ~Copyable {
    static let silence = Track(title: #"a "raw" {"#, length: 0)
    let title: String
    var length: Seconds

    var label: String { "\(title) (\(Int(length)))" }

    static func == (a: Track, b: Track) -> Bool { a.title == b.title }
}

enum Fault: Error {
    case empty, full
    case unreadable(String)
}

protocol Output: AnyObject {
    associatedtype Sample
    var volume: Int { get set }
    init(rate: Int)
    func play(_ track: Track)
}

/// Owns the queue.
@available(iOS 15, *)
@MainActor
final class Player {
    private(set) var queue: [Track] = []
    var volume = 5 {
        didSet { plays += 1 }
    }

    init?(first: Track) { queue = [first] }

    deinit { queue.removeAll() }

    subscript(index: Int) -> Track { queue[index] }

    /// Adds a track.
    @discardableResult
    func add(_ track: sending Track) throws(Fault) -> Int {
        func local() {}
        guard queue.count < maxTracks else { throw .full }
        return queue.count
    }

    #if os(iOS)
    class func artwork() -> UIImage? { nil }
    #else
    class func artwork() -> Data? { nil }
    #endif

    struct Options {
        var `repeat` = false
    }
}

extension Player.Options: CustomStringConvertible {
    var description: String {
        """
        repeat: \(`repeat`) }
        """
    }
}

actor Library {
    nonisolated(unsafe) static var shared = Library()

    func matches(_ text: String) -> Bool { text.contains(/[{"]+/) }
}

infix operator <>: AdditionPrecedence

macro traced() = #externalMacro(module: "Tracing", type: "Traced")

#Preview("Empty") {
    Player(first: .silence)
}
