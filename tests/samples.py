"""Small result lists, written for these tests."""

CATS = [
    "The jaguar is a big cat that hunts deer in the rainforest",
    "Big cat conservation protects the rainforest habitat of the jaguar",
    "A wild jaguar stalks its prey; this big cat is a strong swimmer",
    "Jaguar cubs stay with the mother big cat and learn to hunt prey",
]
CARS = [
    "Jaguar luxury cars have a supercharged engine and leather seats",
    "Dealers offer used Jaguar luxury cars, sedans and coupes",
    "Test drive of Jaguar luxury cars: engine, brakes and steering",
    "Jaguar builds electric luxury cars, with a sedan coming soon",
]
TEAMS = [
    "The Jaguars football team won the playoff game with a late touchdown",
    "Quarterback leads the Jaguars football team into a new season",
    "Tickets for the Jaguars football team at the stadium this season",
    "The coach of the Jaguars football team praised the defense after the game",
]
JAGUARS = CATS + CARS + TEAMS

APPLES = [
    "苹果手机发布会：新款智能手机搭载更快的芯片",
    "苹果智能手机的屏幕和电池评测",
    "苹果智能手机销量增长，芯片供应紧张",
    "如何给苹果智能手机更新软件",
    "果园里的苹果树需要修剪和施肥",
    "果农在果园采摘苹果，今年水果丰收",
    "果园防治苹果树病虫害的农药",
    "山区果园种植苹果树，果农收入增加",
]


def labels(result):
    return [folder.label for folder in result.folders]


def texts(folder):
    return {hit.document.text for hit in folder.hits}


def outline(result):
    return [(folder.label, texts(folder)) for folder in result.folders]
