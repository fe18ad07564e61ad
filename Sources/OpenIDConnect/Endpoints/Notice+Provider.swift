import Accounts
import Apps
import OAuth
import Pages

/// The pages that the provider shows. Their words are in nginx/pages/messages/oidc.
extension Notice {
    /// Browsers apply `form-action` to the redirects that follow a form, and an app may redirect again.
    private static func formTargets(after uri: RedirectURI?) -> [String] {
        uri.map { ["\($0.scheme):", "https:"] } ?? []
    }

    static func badRequest(_ reason: String) -> Notice {
        Notice(status: 400, title: "oidc.badRequest.title", text: "oidc.badRequest.text", values: ["reason": reason])
    }

    static func notMember(_ account: Account, of app: App, back: WayBack, error: OAuthError, signInPage: String)
        -> Notice
    {
        Notice(
            status: 403, title: "oidc.notMember.title", text: "oidc.notMember.text",
            values: ["app": app.name, "name": account.name],
            actions: [back.button("oidc.backToApp", with: error), .link("oidc.switchAccount", to: signInPage)],
            formTargets: formTargets(after: back.redirectURI))
    }

    static func approval(by account: Account, of app: App, form: FormToken, back: WayBack) -> Notice {
        Notice(
            title: "oidc.approve.title", text: "oidc.approve.text", values: ["app": app.name, "name": account.name],
            actions: [
                .form("common.continue", action: form.action, fields: form.fields),
                back.button("common.cancel", with: OAuthError(.accessDenied, "The person cancelled.")),
            ],
            formTargets: formTargets(after: back.redirectURI))
    }

    /// `script` is the address of submit.js.
    static func posting(_ answer: Parameters, to uri: RedirectURI, by script: String) -> Notice {
        var notice = Notice(
            title: "oidc.post.title", text: "oidc.post.text",
            actions: [.form("common.continue", action: uri.description, fields: answer.fields)],
            formTargets: formTargets(after: uri))
        notice.script = script
        return notice
    }

    static func logoutQuestion(to account: Account, form: FormToken, then uri: RedirectURI?, stay: String) -> Notice {
        Notice(
            title: "oidc.logout.title", text: "oidc.logout.text", values: ["name": account.name],
            actions: [
                .form("common.signOut", action: form.action, fields: form.fields), .link("oidc.logout.stay", to: stay),
            ],
            formTargets: formTargets(after: uri))
    }

    /// The request was faulty, so the browser goes nowhere. The person can still sign out.
    static func logoutFailure(_ reason: String, form: FormToken?) -> Notice {
        Notice(
            status: 400, title: "oidc.badLogout.title", text: "oidc.badLogout.text", values: ["reason": reason],
            actions: form.map { [.form("common.signOut", action: $0.action, fields: $0.fields)] } ?? [])
    }
}
