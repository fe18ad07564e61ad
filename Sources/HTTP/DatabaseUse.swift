/// The most that answering a request asks of the database, which decides whose trouble it may have to wait behind.
package enum DatabaseUse: Sendable {
    case none
    case reading
    case writing
}
