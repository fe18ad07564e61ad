// Written by scripts/lib/list-embedded-files.
BEGIN("nginx/pages/account-actions.js")
#embed "../../nginx/pages/account-actions.js" suffix(,)
END
BEGIN("nginx/pages/account-activity.js")
#embed "../../nginx/pages/account-activity.js" suffix(,)
END
BEGIN("nginx/pages/account-apps.js")
#embed "../../nginx/pages/account-apps.js" suffix(,)
END
BEGIN("nginx/pages/account-lists.js")
#embed "../../nginx/pages/account-lists.js" suffix(,)
END
BEGIN("nginx/pages/account-profile.js")
#embed "../../nginx/pages/account-profile.js" suffix(,)
END
BEGIN("nginx/pages/account-secrets.js")
#embed "../../nginx/pages/account-secrets.js" suffix(,)
END
BEGIN("nginx/pages/account-tokens.js")
#embed "../../nginx/pages/account-tokens.js" suffix(,)
END
BEGIN("nginx/pages/account.css")
#embed "../../nginx/pages/account.css" suffix(,)
END
BEGIN("nginx/pages/account.html")
#embed "../../nginx/pages/account.html" suffix(,)
END
BEGIN("nginx/pages/account.js")
#embed "../../nginx/pages/account.js" suffix(,)
END
BEGIN("nginx/pages/admin-app-form.js")
#embed "../../nginx/pages/admin-app-form.js" suffix(,)
END
BEGIN("nginx/pages/admin-app.js")
#embed "../../nginx/pages/admin-app.js" suffix(,)
END
BEGIN("nginx/pages/admin-apps.js")
#embed "../../nginx/pages/admin-apps.js" suffix(,)
END
BEGIN("nginx/pages/admin-chart.js")
#embed "../../nginx/pages/admin-chart.js" suffix(,)
END
BEGIN("nginx/pages/admin-dialog.js")
#embed "../../nginx/pages/admin-dialog.js" suffix(,)
END
BEGIN("nginx/pages/admin-events.js")
#embed "../../nginx/pages/admin-events.js" suffix(,)
END
BEGIN("nginx/pages/admin-export.js")
#embed "../../nginx/pages/admin-export.js" suffix(,)
END
BEGIN("nginx/pages/admin-groups.js")
#embed "../../nginx/pages/admin-groups.js" suffix(,)
END
BEGIN("nginx/pages/admin-guides.js")
#embed "../../nginx/pages/admin-guides.js" suffix(,)
END
BEGIN("nginx/pages/admin-invitations.js")
#embed "../../nginx/pages/admin-invitations.js" suffix(,)
END
BEGIN("nginx/pages/admin-next-steps.js")
#embed "../../nginx/pages/admin-next-steps.js" suffix(,)
END
BEGIN("nginx/pages/admin-onboarding.js")
#embed "../../nginx/pages/admin-onboarding.js" suffix(,)
END
BEGIN("nginx/pages/admin-origin.js")
#embed "../../nginx/pages/admin-origin.js" suffix(,)
END
BEGIN("nginx/pages/admin-people.js")
#embed "../../nginx/pages/admin-people.js" suffix(,)
END
BEGIN("nginx/pages/admin-person-apps.js")
#embed "../../nginx/pages/admin-person-apps.js" suffix(,)
END
BEGIN("nginx/pages/admin-person.js")
#embed "../../nginx/pages/admin-person.js" suffix(,)
END
BEGIN("nginx/pages/admin-selection.js")
#embed "../../nginx/pages/admin-selection.js" suffix(,)
END
BEGIN("nginx/pages/admin-session.js")
#embed "../../nginx/pages/admin-session.js" suffix(,)
END
BEGIN("nginx/pages/admin-tokens.js")
#embed "../../nginx/pages/admin-tokens.js" suffix(,)
END
BEGIN("nginx/pages/admin-view.js")
#embed "../../nginx/pages/admin-view.js" suffix(,)
END
BEGIN("nginx/pages/admin.css")
#embed "../../nginx/pages/admin.css" suffix(,)
END
BEGIN("nginx/pages/admin.html")
#embed "../../nginx/pages/admin.html" suffix(,)
END
BEGIN("nginx/pages/admin.js")
#embed "../../nginx/pages/admin.js" suffix(,)
END
BEGIN("nginx/pages/catalogue-admin.d.ts")
#embed "../../nginx/pages/catalogue-admin.d.ts" suffix(,)
END
BEGIN("nginx/pages/catalogue-device.d.ts")
#embed "../../nginx/pages/catalogue-device.d.ts" suffix(,)
END
BEGIN("nginx/pages/catalogue-oidc.d.ts")
#embed "../../nginx/pages/catalogue-oidc.d.ts" suffix(,)
END
BEGIN("nginx/pages/catalogue-pages.d.ts")
#embed "../../nginx/pages/catalogue-pages.d.ts" suffix(,)
END
BEGIN("nginx/pages/catalogue-tokens.d.ts")
#embed "../../nginx/pages/catalogue-tokens.d.ts" suffix(,)
END
BEGIN("nginx/pages/clipboard.js")
#embed "../../nginx/pages/clipboard.js" suffix(,)
END
BEGIN("nginx/pages/content.html")
#embed "../../nginx/pages/content.html" suffix(,)
END
BEGIN("nginx/pages/continue.html")
#embed "../../nginx/pages/continue.html" suffix(,)
END
BEGIN("nginx/pages/continue.js")
#embed "../../nginx/pages/continue.js" suffix(,)
END
BEGIN("nginx/pages/describe.js")
#embed "../../nginx/pages/describe.js" suffix(,)
END
BEGIN("nginx/pages/device-code.html")
#embed "../../nginx/pages/device-code.html" suffix(,)
END
BEGIN("nginx/pages/device-code.js")
#embed "../../nginx/pages/device-code.js" suffix(,)
END
BEGIN("nginx/pages/device.css")
#embed "../../nginx/pages/device.css" suffix(,)
END
BEGIN("nginx/pages/device.html")
#embed "../../nginx/pages/device.html" suffix(,)
END
BEGIN("nginx/pages/device.js")
#embed "../../nginx/pages/device.js" suffix(,)
END
BEGIN("nginx/pages/dialog.js")
#embed "../../nginx/pages/dialog.js" suffix(,)
END
BEGIN("nginx/pages/door.css")
#embed "../../nginx/pages/door.css" suffix(,)
END
BEGIN("nginx/pages/feedback.html")
#embed "../../nginx/pages/feedback.html" suffix(,)
END
BEGIN("nginx/pages/forms.js")
#embed "../../nginx/pages/forms.js" suffix(,)
END
BEGIN("nginx/pages/grant.js")
#embed "../../nginx/pages/grant.js" suffix(,)
END
BEGIN("nginx/pages/head.html")
#embed "../../nginx/pages/head.html" suffix(,)
END
BEGIN("nginx/pages/icon.svg")
#embed "../../nginx/pages/icon.svg" suffix(,)
END
BEGIN("nginx/pages/index.html")
#embed "../../nginx/pages/index.html" suffix(,)
END
BEGIN("nginx/pages/join.html")
#embed "../../nginx/pages/join.html" suffix(,)
END
BEGIN("nginx/pages/join.js")
#embed "../../nginx/pages/join.js" suffix(,)
END
BEGIN("nginx/pages/latchkey.js")
#embed "../../nginx/pages/latchkey.js" suffix(,)
END
BEGIN("nginx/pages/link.html")
#embed "../../nginx/pages/link.html" suffix(,)
END
BEGIN("nginx/pages/link.js")
#embed "../../nginx/pages/link.js" suffix(,)
END
BEGIN("nginx/pages/messages.js")
#embed "../../nginx/pages/messages.js" suffix(,)
END
BEGIN("nginx/pages/messages/admin/de.json")
#embed "../../nginx/pages/messages/admin/de.json" suffix(,)
END
BEGIN("nginx/pages/messages/admin/en.json")
#embed "../../nginx/pages/messages/admin/en.json" suffix(,)
END
BEGIN("nginx/pages/messages/admin/es.json")
#embed "../../nginx/pages/messages/admin/es.json" suffix(,)
END
BEGIN("nginx/pages/messages/admin/fr.json")
#embed "../../nginx/pages/messages/admin/fr.json" suffix(,)
END
BEGIN("nginx/pages/messages/admin/ja.json")
#embed "../../nginx/pages/messages/admin/ja.json" suffix(,)
END
BEGIN("nginx/pages/messages/device/de.json")
#embed "../../nginx/pages/messages/device/de.json" suffix(,)
END
BEGIN("nginx/pages/messages/device/en.json")
#embed "../../nginx/pages/messages/device/en.json" suffix(,)
END
BEGIN("nginx/pages/messages/device/es.json")
#embed "../../nginx/pages/messages/device/es.json" suffix(,)
END
BEGIN("nginx/pages/messages/device/fr.json")
#embed "../../nginx/pages/messages/device/fr.json" suffix(,)
END
BEGIN("nginx/pages/messages/device/ja.json")
#embed "../../nginx/pages/messages/device/ja.json" suffix(,)
END
BEGIN("nginx/pages/messages/oidc/de.json")
#embed "../../nginx/pages/messages/oidc/de.json" suffix(,)
END
BEGIN("nginx/pages/messages/oidc/en.json")
#embed "../../nginx/pages/messages/oidc/en.json" suffix(,)
END
BEGIN("nginx/pages/messages/oidc/es.json")
#embed "../../nginx/pages/messages/oidc/es.json" suffix(,)
END
BEGIN("nginx/pages/messages/oidc/fr.json")
#embed "../../nginx/pages/messages/oidc/fr.json" suffix(,)
END
BEGIN("nginx/pages/messages/oidc/ja.json")
#embed "../../nginx/pages/messages/oidc/ja.json" suffix(,)
END
BEGIN("nginx/pages/messages/pages/de.json")
#embed "../../nginx/pages/messages/pages/de.json" suffix(,)
END
BEGIN("nginx/pages/messages/pages/en.json")
#embed "../../nginx/pages/messages/pages/en.json" suffix(,)
END
BEGIN("nginx/pages/messages/pages/es.json")
#embed "../../nginx/pages/messages/pages/es.json" suffix(,)
END
BEGIN("nginx/pages/messages/pages/fr.json")
#embed "../../nginx/pages/messages/pages/fr.json" suffix(,)
END
BEGIN("nginx/pages/messages/pages/ja.json")
#embed "../../nginx/pages/messages/pages/ja.json" suffix(,)
END
BEGIN("nginx/pages/messages/problems/de.json")
#embed "../../nginx/pages/messages/problems/de.json" suffix(,)
END
BEGIN("nginx/pages/messages/problems/en.json")
#embed "../../nginx/pages/messages/problems/en.json" suffix(,)
END
BEGIN("nginx/pages/messages/problems/es.json")
#embed "../../nginx/pages/messages/problems/es.json" suffix(,)
END
BEGIN("nginx/pages/messages/problems/fr.json")
#embed "../../nginx/pages/messages/problems/fr.json" suffix(,)
END
BEGIN("nginx/pages/messages/problems/ja.json")
#embed "../../nginx/pages/messages/problems/ja.json" suffix(,)
END
BEGIN("nginx/pages/messages/tokens/de.json")
#embed "../../nginx/pages/messages/tokens/de.json" suffix(,)
END
BEGIN("nginx/pages/messages/tokens/en.json")
#embed "../../nginx/pages/messages/tokens/en.json" suffix(,)
END
BEGIN("nginx/pages/messages/tokens/es.json")
#embed "../../nginx/pages/messages/tokens/es.json" suffix(,)
END
BEGIN("nginx/pages/messages/tokens/fr.json")
#embed "../../nginx/pages/messages/tokens/fr.json" suffix(,)
END
BEGIN("nginx/pages/messages/tokens/ja.json")
#embed "../../nginx/pages/messages/tokens/ja.json" suffix(,)
END
BEGIN("nginx/pages/notice.html")
#embed "../../nginx/pages/notice.html" suffix(,)
END
BEGIN("nginx/pages/page.js")
#embed "../../nginx/pages/page.js" suffix(,)
END
BEGIN("nginx/pages/qr-code.js")
#embed "../../nginx/pages/qr-code.js" suffix(,)
END
BEGIN("nginx/pages/recover.html")
#embed "../../nginx/pages/recover.html" suffix(,)
END
BEGIN("nginx/pages/recover.js")
#embed "../../nginx/pages/recover.js" suffix(,)
END
BEGIN("nginx/pages/return.js")
#embed "../../nginx/pages/return.js" suffix(,)
END
BEGIN("nginx/pages/sign-in-app.js")
#embed "../../nginx/pages/sign-in-app.js" suffix(,)
END
BEGIN("nginx/pages/sign-in.js")
#embed "../../nginx/pages/sign-in.js" suffix(,)
END
BEGIN("nginx/pages/sign-out.html")
#embed "../../nginx/pages/sign-out.html" suffix(,)
END
BEGIN("nginx/pages/sign-out.js")
#embed "../../nginx/pages/sign-out.js" suffix(,)
END
BEGIN("nginx/pages/style.css")
#embed "../../nginx/pages/style.css" suffix(,)
END
BEGIN("nginx/pages/submit.js")
#embed "../../nginx/pages/submit.js" suffix(,)
END
BEGIN("nginx/pages/tokens.js")
#embed "../../nginx/pages/tokens.js" suffix(,)
END
BEGIN("nginx/templates/all-headers.conf")
#embed "../../nginx/templates/all-headers.conf" suffix(,)
END
BEGIN("nginx/templates/app.conf")
#embed "../../nginx/templates/app.conf" suffix(,)
END
BEGIN("nginx/templates/behind-proxy.conf")
#embed "../../nginx/templates/behind-proxy.conf" suffix(,)
END
BEGIN("nginx/templates/caching.conf")
#embed "../../nginx/templates/caching.conf" suffix(,)
END
BEGIN("nginx/templates/challenge.conf")
#embed "../../nginx/templates/challenge.conf" suffix(,)
END
BEGIN("nginx/templates/check-parameters.conf")
#embed "../../nginx/templates/check-parameters.conf" suffix(,)
END
BEGIN("nginx/templates/check.conf")
#embed "../../nginx/templates/check.conf" suffix(,)
END
BEGIN("nginx/templates/content-page.conf")
#embed "../../nginx/templates/content-page.conf" suffix(,)
END
BEGIN("nginx/templates/cookies.conf")
#embed "../../nginx/templates/cookies.conf" suffix(,)
END
BEGIN("nginx/templates/direct.conf")
#embed "../../nginx/templates/direct.conf" suffix(,)
END
BEGIN("nginx/templates/error-pages.conf")
#embed "../../nginx/templates/error-pages.conf" suffix(,)
END
BEGIN("nginx/templates/expires.conf")
#embed "../../nginx/templates/expires.conf" suffix(,)
END
BEGIN("nginx/templates/fastcgi.conf")
#embed "../../nginx/templates/fastcgi.conf" suffix(,)
END
BEGIN("nginx/templates/forward-parameters.conf")
#embed "../../nginx/templates/forward-parameters.conf" suffix(,)
END
BEGIN("nginx/templates/gate-server.conf")
#embed "../../nginx/templates/gate-server.conf" suffix(,)
END
BEGIN("nginx/templates/gate-support.conf")
#embed "../../nginx/templates/gate-support.conf" suffix(,)
END
BEGIN("nginx/templates/gate.conf")
#embed "../../nginx/templates/gate.conf" suffix(,)
END
BEGIN("nginx/templates/gating.conf")
#embed "../../nginx/templates/gating.conf" suffix(,)
END
BEGIN("nginx/templates/http.conf")
#embed "../../nginx/templates/http.conf" suffix(,)
END
BEGIN("nginx/templates/local.conf")
#embed "../../nginx/templates/local.conf" suffix(,)
END
BEGIN("nginx/templates/metrics.conf")
#embed "../../nginx/templates/metrics.conf" suffix(,)
END
BEGIN("nginx/templates/misdirected.conf")
#embed "../../nginx/templates/misdirected.conf" suffix(,)
END
BEGIN("nginx/templates/no-forwarding.conf")
#embed "../../nginx/templates/no-forwarding.conf" suffix(,)
END
BEGIN("nginx/templates/optional.conf")
#embed "../../nginx/templates/optional.conf" suffix(,)
END
BEGIN("nginx/templates/own-site.conf")
#embed "../../nginx/templates/own-site.conf" suffix(,)
END
BEGIN("nginx/templates/part-missing.conf")
#embed "../../nginx/templates/part-missing.conf" suffix(,)
END
BEGIN("nginx/templates/plain-clients.conf")
#embed "../../nginx/templates/plain-clients.conf" suffix(,)
END
BEGIN("nginx/templates/public.conf")
#embed "../../nginx/templates/public.conf" suffix(,)
END
BEGIN("nginx/templates/rate-limits.conf")
#embed "../../nginx/templates/rate-limits.conf" suffix(,)
END
BEGIN("nginx/templates/redirect.conf")
#embed "../../nginx/templates/redirect.conf" suffix(,)
END
BEGIN("nginx/templates/refusal-headers.conf")
#embed "../../nginx/templates/refusal-headers.conf" suffix(,)
END
BEGIN("nginx/templates/request-headers.conf")
#embed "../../nginx/templates/request-headers.conf" suffix(,)
END
BEGIN("nginx/templates/results.conf")
#embed "../../nginx/templates/results.conf" suffix(,)
END
BEGIN("nginx/templates/server.conf")
#embed "../../nginx/templates/server.conf" suffix(,)
END
BEGIN("nginx/templates/shared-site.conf")
#embed "../../nginx/templates/shared-site.conf" suffix(,)
END
BEGIN("nginx/templates/site.conf")
#embed "../../nginx/templates/site.conf" suffix(,)
END
BEGIN("nginx/templates/tls.conf")
#embed "../../nginx/templates/tls.conf" suffix(,)
END
BEGIN("nginx/templates/trusted-proxies.conf")
#embed "../../nginx/templates/trusted-proxies.conf" suffix(,)
END
BEGIN("nginx/templates/upstream-tls.conf")
#embed "../../nginx/templates/upstream-tls.conf" suffix(,)
END
BEGIN("nginx/templates/well-known.conf")
#embed "../../nginx/templates/well-known.conf" suffix(,)
END
BEGIN("sql/001_original_tables.sql")
#embed "../../sql/001_original_tables.sql" suffix(,)
END
BEGIN("sql/002_columns.sql")
#embed "../../sql/002_columns.sql" suffix(,)
END
BEGIN("sql/003_keys.sql")
#embed "../../sql/003_keys.sql" suffix(,)
END
BEGIN("sql/004_sessions_grants_events.sql")
#embed "../../sql/004_sessions_grants_events.sql" suffix(,)
END
BEGIN("sql/005_admin_views.sql")
#embed "../../sql/005_admin_views.sql" suffix(,)
END
BEGIN("sql/006_query_keys.sql")
#embed "../../sql/006_query_keys.sql" suffix(,)
END
BEGIN("sql/007_administration.sql")
#embed "../../sql/007_administration.sql" suffix(,)
END
BEGIN("sql/008_tickets_and_enrollment.sql")
#embed "../../sql/008_tickets_and_enrollment.sql" suffix(,)
END
BEGIN("sql/009_passkey_handles.sql")
#embed "../../sql/009_passkey_handles.sql" suffix(,)
END
BEGIN("sql/010_openid_connect.sql")
#embed "../../sql/010_openid_connect.sql" suffix(,)
END
BEGIN("sql/011_signup_without_user_row.sql")
#embed "../../sql/011_signup_without_user_row.sql" suffix(,)
END
BEGIN("sql/012_admin_origin.sql")
#embed "../../sql/012_admin_origin.sql" suffix(,)
END
BEGIN("sql/013_events_by_kind.sql")
#embed "../../sql/013_events_by_kind.sql" suffix(,)
END
BEGIN("sql/014_list_keys.sql")
#embed "../../sql/014_list_keys.sql" suffix(,)
END
BEGIN("sql/015_gated_hosts.sql")
#embed "../../sql/015_gated_hosts.sql" suffix(,)
END
BEGIN("sql/016_first_origin.sql")
#embed "../../sql/016_first_origin.sql" suffix(,)
END
BEGIN("sql/017_sweep_clock.sql")
#embed "../../sql/017_sweep_clock.sql" suffix(,)
END
BEGIN("sql/018_app_token_bounds.sql")
#embed "../../sql/018_app_token_bounds.sql" suffix(,)
END
BEGIN("sql/019_deliveries.sql")
#embed "../../sql/019_deliveries.sql" suffix(,)
END
BEGIN("sql/020_restore.sql")
#embed "../../sql/020_restore.sql" suffix(,)
END
BEGIN("sql/021_fewer_keys.sql")
#embed "../../sql/021_fewer_keys.sql" suffix(,)
END
BEGIN("sql/022_names.sql")
#embed "../../sql/022_names.sql" suffix(,)
END
BEGIN("sql/023_sites.sql")
#embed "../../sql/023_sites.sql" suffix(,)
END
BEGIN("sql/024_tokens_and_devices.sql")
#embed "../../sql/024_tokens_and_devices.sql" suffix(,)
END
BEGIN("sql/025_events_of_apps.sql")
#embed "../../sql/025_events_of_apps.sql" suffix(,)
END
BEGIN("sql/read_only_role.sql")
#embed "../../sql/read_only_role.sql" suffix(,)
END
