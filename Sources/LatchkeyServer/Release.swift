package enum Release {
    package static let version: String = "1.2.0"
}
