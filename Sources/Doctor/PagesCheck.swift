import Pages
import Settings

/// The operator's pages and messages, and the sites that may frame them.
struct PagesCheck {
    let settings: Settings

    func findings() -> [Finding] {
        let frames = settings.crossSiteFrameWarnings.map {
            Finding.warning($0, fix: "Link to the sign-in page from that site, instead of framing it.")
        }
        do {
            let fix = "Correct the file or message, which is ignored until then, and restart the pool."
            return frames + (try Pages(loading: settings).warnings.map { .warning($0, fix: fix) })
        } catch {
            return frames + [.problem("\(error)", fix: "Correct that, since the pool will not start with it.")]
        }
    }
}
