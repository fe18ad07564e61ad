import LatchkeyWire

/// A short page in the site's look and the visitor's language: a heading, a sentence, and what to do next.
///
/// Titles, texts and labels are keys of the catalogue. Everything else is plain text, which the page escapes.
package struct Notice: Sendable {
    package enum Action: Sendable {
        /// A link that looks like a button. The caller vouches for the address.
        case link(String, to: String, inNewTab: Bool = false)
        /// A button that posts hidden fields.
        case form(String, action: String, fields: [(name: String, value: String)])
    }

    package var status: Int
    package var title: String
    package var text: String
    /// For the `{name}` places of the messages.
    package var values: [String: String]
    /// The first is shown as the main one.
    package var actions: [Action]
    /// Further sources for the policy's `form-action`, such as `https://app.example` or `myapp:`. Chromium and Safari
    /// apply that policy to the redirect that follows a form.
    package var formTargets: [String]
    /// The address of one of the site's scripts, which directly follows the last action.
    package var script: String?

    package init(
        status: Int = 200, title: String, text: String, values: [String: String] = [:], actions: [Action] = [],
        formTargets: [String] = []
    ) {
        self.status = status
        self.title = title
        self.text = text
        self.values = values
        self.actions = actions
        self.formTargets = formTargets
    }
}

extension Notice {
    /// The actions as HTML. `label` turns a key into the HTML of its message.
    func actionMarkup(label: (String) -> String) -> String {
        actions.enumerated().map { index, action in
            let look = index == 0 ? "button primary" : "button"
            switch action {
            case .link(let key, let url, let inNewTab):
                let target = inNewTab ? #" target="_blank""# : ""
                return #"<a class="\#(look)" href="\#(url.htmlEscaped)"\#(target)>\#(label(key))</a>"#
            case .form(let key, let url, let fields):
                let inputs = fields.map {
                    #"<input type="hidden" name="\#($0.name.htmlEscaped)" value="\#($0.value.htmlEscaped)">"#
                }
                return #"<form method="post" action="\#(url.htmlEscaped)">\#(inputs.joined())"#
                    + #"<button type="submit" class="\#(look)">\#(label(key))</button></form>"#
            }
        }.joined() + (script.map { #"<script src="\#($0.htmlEscaped)"></script>"# } ?? "")
    }
}
