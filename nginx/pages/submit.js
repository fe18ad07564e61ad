// Posts an answer to an app without a click. The form's button is for a browser that runs no scripts.
const form = document.currentScript?.previousElementSibling;
if (form instanceof HTMLFormElement) form.submit();
