import Accounts
import Endpoints
import HTTP
import LatchkeyWire
import QRCodes
import Settings

/// `drawQRCode`, with which a page shows a link or an invitation to a phone's camera.
enum QRCodeOperation {
    struct DrawRequest: Decodable {
        let url: String
    }

    private static let urlLimit: Int = 600

    static func draw(_ context: RequestContext, _: Session, _ request: DrawRequest) throws -> Reply {
        try context.arguments.refuseInQuery("url")
        let base = context.settings.baseURL
        guard request.url.hasPrefix(base), request.url.utf8.count <= urlLimit, let code = QRCode(request.url) else {
            throw Refusal.invalidArgument("url must begin with \(base) and have at most \(urlLimit) bytes.")
        }
        return Reply(.json(["qrCode": code.rows]))
    }
}
