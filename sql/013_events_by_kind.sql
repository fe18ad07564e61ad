-- Lists the events of each action and refusal in the order of their ids, so that a page of refusals needs no sorting.
-- It replaces the key on action alone, so a sign-in has no further key to write.

ALTER TABLE event DROP KEY IF EXISTS action, ADD KEY action (action, refusal), LOCK = NONE;
