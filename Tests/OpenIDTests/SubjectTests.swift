import Accounts
import Testing

@testable import OpenIDConnect

struct SubjectTests {
    @Test func isTheIDUnlessThatIsNotASCII() {
        let subjects = ["jose", "josé"].map { UserID(stored: $0).subject }
        #expect(subjects == ["jose", "2ZTh0AGIb-W0WxJnvR-it1KsUHQleb09rXsqKqDtaGY"])
    }
}
