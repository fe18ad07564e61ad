<?php

declare(strict_types=1);

namespace Example;

?>
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<script type="module" src="<?= escape(getenv('PASSKEYS_URL') ?: '') ?>latchkey/forms.js"></script>
<title>Example shop</title>
<h1>Example shop</h1>
<?php if ($user === null) : ?>
    <form method="post">
        <p><label>Name<input name="name" autocomplete="username webauthn"></label>
        <p><label>Password<input name="password" type="password" autocomplete="current-password"></label>
        <p><button name="do" value="sign-in">Sign in</button>
    </form>
    <form method="post" data-latchkey="sign-in" data-context="<?= escape($latchkey->signInContext()) ?>">
        <p><button name="do" value="passkey-sign-in">Sign in with a passkey</button> <output></output>
    </form>
<?php elseif ($amount !== null) : ?>
    <p>You are about to pay <?= escape($amount) ?> EUR.
    <form method="post">
        <p><label>Password<input name="password" type="password" autocomplete="current-password"></label>
        <p><button name="do" value="pay">Pay</button>
    </form>
    <form method="post" data-latchkey="approve" data-context="<?= escape($latchkey->approvalContext("pay $amount")) ?>">
        <p><button name="do" value="passkey-pay">Pay with a passkey</button> <output></output>
    </form>
<?php else : ?>
    <p>Hello, <?= escape($user->name) ?>. You signed in at <?= date('H:i', $_SESSION['since']) ?>.
    <p>You have paid <?= escape(totalPaid($user)) ?> EUR.
    <form>
        <p><label>Amount<input name="amount" type="number" min="1" max="9999" required></label>
        <p><button>Continue</button>
    </form>
    <form method="post" data-latchkey="enroll" <?= time() - $_SESSION['since'] < 10 ? 'data-upgrade' : '' ?>>
        <p><button name="do" value="enroll">Add a passkey</button> <output></output>
    </form>
    <form method="post">
        <p><button name="do" value="sign-out">Sign out</button>
    </form>
<?php endif ?>
