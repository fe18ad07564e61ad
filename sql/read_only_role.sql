-- A role that reads the admin views and changes nothing. `latchkey migrate` does not apply this file.
-- Run it in Latchkey's database as a database administrator, then give the role to people:
--
--     latchkey migrate --print-role | sudo mariadb latchkey
--     CREATE USER IF NOT EXISTS 'support'@'localhost' IDENTIFIED VIA unix_socket;
--     GRANT latchkey_reader TO 'support'@'localhost';
--     SET DEFAULT ROLE latchkey_reader FOR 'support'@'localhost';

CREATE ROLE IF NOT EXISTS latchkey_reader;

GRANT SELECT ON admin_accounts TO latchkey_reader;
GRANT SELECT ON admin_passkeys TO latchkey_reader;
GRANT SELECT ON admin_removed_passkeys TO latchkey_reader;
GRANT SELECT ON admin_sessions TO latchkey_reader;
GRANT SELECT ON admin_events TO latchkey_reader;
GRANT SELECT ON admin_app_events TO latchkey_reader;
GRANT SELECT ON admin_people TO latchkey_reader;
GRANT SELECT ON admin_groups TO latchkey_reader;
GRANT SELECT ON admin_invitations TO latchkey_reader;
GRANT SELECT ON admin_keys TO latchkey_reader;
GRANT SELECT ON admin_held_secrets TO latchkey_reader;
GRANT SELECT ON admin_audit TO latchkey_reader;
GRANT SELECT ON admin_apps TO latchkey_reader;
GRANT SELECT ON admin_gates TO latchkey_reader;
GRANT SELECT ON admin_app_options TO latchkey_reader;
GRANT SELECT ON admin_tokens TO latchkey_reader;
GRANT SELECT ON admin_device_sessions TO latchkey_reader;
GRANT SELECT ON admin_device_codes TO latchkey_reader;
GRANT SELECT ON admin_device_guesses TO latchkey_reader;
GRANT SELECT ON admin_openid_apps TO latchkey_reader;
GRANT SELECT ON admin_app_sessions TO latchkey_reader;
GRANT SELECT ON admin_names TO latchkey_reader;
GRANT SELECT ON admin_webhooks TO latchkey_reader;
GRANT SELECT ON admin_deliveries TO latchkey_reader;

-- The views run with their reader's rights, so the role needs the columns behind them, and gets no others.
GRANT SELECT (id, username, display_name, disabled, creation_date, account_email,
    account_email_verified, account_external_id, removed_passkey_used_at, helpdesk_opened_at)
    ON user TO latchkey_reader;
GRANT SELECT (id, user_id, name, credential_id, algorithm, aaguid, backup_eligible, backed_up, user_verified,
    attestation_format, attestation_trusted, transports, sign_count, use_count, created_at, last_used_at)
    ON usercredential TO latchkey_reader;
GRANT SELECT (id, user_id, passkey_id, from_browser, created_at, checked_at, last_seen_at, address, user_agent)
    ON usersession TO latchkey_reader;
GRANT SELECT (id, user_id, kind, invited_username, invited_display_name, invited_email, invited_groups, created_at,
    expires_at, maker_kind, maker_id, maker_name) ON usergrant TO latchkey_reader;
GRANT SELECT (id, name, role, group_names, created_at, last_used_at, is_held) ON apikey TO latchkey_reader;
GRANT SELECT (id, name, is_public, group_names, redirect_uris, logout_uris, url, created_at, gate_origin,
    backchannel_logout_uri, claims, is_held) ON app TO latchkey_reader;
GRANT SELECT (app_id, session_id, created_at) ON gatepass TO latchkey_reader;
GRANT SELECT (tokens_term, device_term) ON app TO latchkey_reader;
GRANT SELECT (device_term) ON usersession TO latchkey_reader;
GRANT SELECT (id, user_id, tokens_term, name, created_at, expires_at, last_used_at) ON personaltoken TO latchkey_reader;
GRANT SELECT (device_term, state, session_id, scopes, address, user_agent, created_at, expires_at)
    ON devicecode TO latchkey_reader;
GRANT SELECT ON deviceguess TO latchkey_reader;
GRANT SELECT (app_id, session_id, code_expires_at) ON appauthorization TO latchkey_reader;
GRANT SELECT ON removedpasskey TO latchkey_reader;
GRANT SELECT (id, url, actions, created_at, dropped, dropped_at) ON webhook TO latchkey_reader;
GRANT SELECT (account_given_name, account_family_name) ON user TO latchkey_reader;
GRANT SELECT (invited_given_name, invited_family_name) ON usergrant TO latchkey_reader;
GRANT SELECT ON appsession TO latchkey_reader;
GRANT SELECT ON delivery TO latchkey_reader;
GRANT SELECT ON usergroup TO latchkey_reader;
GRANT SELECT ON event TO latchkey_reader;

-- Sites.
GRANT SELECT ON admin_sites TO latchkey_reader;
GRANT SELECT ON admin_site_accounts TO latchkey_reader;
GRANT SELECT ON admin_site_keys TO latchkey_reader;
GRANT SELECT ON admin_site_events TO latchkey_reader;
GRANT SELECT ON admin_relying_party TO latchkey_reader;
GRANT SELECT (rp_id, site_origins) ON app TO latchkey_reader;
GRANT SELECT (site_id) ON user TO latchkey_reader;
GRANT SELECT (site_id) ON apikey TO latchkey_reader;
GRANT SELECT ON relyingparty TO latchkey_reader;
