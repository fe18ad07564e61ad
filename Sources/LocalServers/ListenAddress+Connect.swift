import FastCGI
import Posix

extension ListenAddress {
    package func connect() throws(SystemError) -> StreamSocket {
        switch self {
        case .unix(let path): try StreamSocket(path: path)
        case .tcp(let host, let port): try StreamSocket(host: host, port: port)
        }
    }
}
