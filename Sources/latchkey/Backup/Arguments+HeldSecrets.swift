import Accounts
import Administration
import Backup
import LatchkeyWire

extension Arguments {
    /// The action `confirm` of `keys` and `apps`.
    func confirmSecret(of name: String, among kind: HeldSecrets.Kind) throws {
        try HeldSecrets(work: settings().administrator().work).confirm(name, among: kind)
        try Console.print(has(.json) ? (["name": name] as JSON).text : "The secret of \(name.printable) works again.")
    }
}
