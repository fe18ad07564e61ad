import FastCGI
import Posix

extension ListenAddress {
    package func connect(timeout seconds: Int = 5) throws(SystemError) -> StreamSocket {
        switch self {
        case .unix(let path): try StreamSocket(path: path, timeout: seconds)
        case .tcp(let host, let port): try StreamSocket(host: host, port: port, timeout: seconds)
        }
    }
}
